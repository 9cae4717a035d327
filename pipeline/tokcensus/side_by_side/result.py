"""The result of `compare`. Its fields are the keys of the JSON."""

from typing import Literal

import msgspec

from tokcensus.comparison.changes import TokenChanges, ValueChange
from tokcensus.comparison.results import Difference
from tokcensus.printable import Printable


class Side(msgspec.Struct):
    name: str
    revision: str | None
    transformers: str
    loaded_class: str | None
    tokens: int


class StepChange(msgspec.Struct):
    # A key of tokenizer.json.
    part: str
    detail: str


class CompareResult(TokenChanges, Printable, kw_only=True):
    """From tokenizer A to tokenizer B. It is true unless they differ."""

    verdict: Literal["same", "extends", "differs"]
    a: Side
    b: Side
    steps: list[StepChange]
    special_tokens: list[ValueChange]
    # Each with the SHA-256 of its text.
    chat_templates: list[ValueChange]
    # Such as padding_side. They give no text other ids, so the verdict does not rest on them.
    settings: list[ValueChange]
    # What differs outside the pipeline, such as the ids of a translation's label.
    other_changes: list[str]
    differences: list[Difference]
    # Ordinary texts that get other ids because the added tokens occur in them.
    effects_of_added: list[Difference]
    texts: int

    def lines(self) -> list[str]:
        from tokcensus.side_by_side.wording import compare_lines  # which imports this module

        return compare_lines(self)

    def __bool__(self) -> bool:
        return self.verdict != "differs"

    def __repr__(self) -> str:
        return str(self)
