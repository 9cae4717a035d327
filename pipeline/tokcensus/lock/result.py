"""The result of `lock`, whose fields are the keys of the JSON, and its wording."""

from typing import Literal

from tokcensus.comparison.changes import (
    TokenChanges,
    ValueChange,
    labelled,
    template_lines,
    token_lines,
    value_lines,
)
from tokcensus.comparison.results import Difference
from tokcensus.comparison.wording import difference_title, example, main_differences
from tokcensus.printable import Printable, wrapped
from tokcensus.report.formats import counted


class LockResult(TokenChanges, Printable, kw_only=True):
    """From the lock to the folder. Only added tokens are listed, since a lock has no others."""

    verdict: Literal["written", "same", "differs"]
    path: str
    transformers: str
    # Where that build is from, as a clause.
    build_source: str
    locked_under: str
    tokens: int
    texts: int
    your_texts: int
    # Why the folder does not work.
    error: str | None = None
    # What differs that no list below shows, such as the hash of the vocabulary.
    other_changes: list[str] = []
    special_tokens: list[ValueChange] = []
    chat_templates: list[ValueChange] = []
    settings: list[ValueChange] = []
    differences: list[Difference] = []
    # How many built-in texts get another of two equally good splits, which is no difference.
    ties: int = 0

    def lines(self) -> list[str]:
        yours = f" ({self.your_texts:,} of them yours)" * bool(self.your_texts)
        extent = f"{counted(self.tokens, 'token')} and {counted(self.texts, 'text')}{yours}"
        build = labelled("transformers", f"{self.transformers}, {self.build_source}")
        if self.verdict == "written":
            return [f"Wrote {self.path}: {extent}.", *build]
        if self.verdict == "same":
            ties = f", but for ties between equally good splits in {self.ties:,}" * bool(self.ties)
            return [f"The tokenizer matches {self.path}: {extent}{ties}.", *build]
        lines = [
            f"The tokenizer differs from {self.path}, which was written under {self.locked_under}.",
            *build,
            *labelled("load", self.error or ""),
            *token_lines(self),
            *(line for change in self.other_changes for line in labelled("changed", change)),
            *value_lines("special token", self.special_tokens),
            *template_lines(self.chat_templates),
            *value_lines("setting", self.settings),
        ]
        for found in main_differences(self.differences):
            lines += [
                "",
                difference_title(found),
                *(f"  {line}" for line in example(found, ("locked", "now"))),
            ]
        advice = (
            "If that is intended, run `tokcensus lock` again. "
            "`tokcensus compare` with the earlier folder or release gives the cause."
        )
        return [*lines, "", *wrapped("", advice)]
