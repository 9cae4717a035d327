"""The result of `check`. Its fields are the keys of the JSON."""

from typing import Literal

import msgspec
from msgspec import UNSET, UnsetType

from tokcensus.comparison.results import IdsChange
from tokcensus.parse.values import Evidence
from tokcensus.printable import Printable
from tokcensus.side_by_side.result import CompareResult

Verdict = Literal["passes", "fails", "unchecked"]


class ReleaseOutcome(msgspec.Struct):
    release: str
    # The exact version that was loaded, or profiled.
    transformers: str
    outcome: str | None
    basis: str
    reason: str | None


class Prevalence(msgspec.Struct):
    """How common a finding is in a crawl."""

    repos: int
    repo_total: int
    snapshot_id: str
    kind: str


class Finding(msgspec.Struct, kw_only=True):
    code: str
    severity: str
    message: str
    breaks_v4: bool | None
    breaks_v5: bool | None
    breaks: list[str]
    evidence: list[Evidence]
    fix: str | None
    affects: str
    remedy: str
    # What to do where no edit of the files helps.
    steps: list[str] = []
    prevalence: Prevalence | UnsetType = UNSET


class MissingKey(msgspec.Struct):
    key: str
    labels: int
    similar_field: str | None


class LabelCoverage(msgspec.Struct):
    """Which keys of the user's labels have no pair of tags."""

    labels: int
    keys: int
    missing: list[MissingKey]
    unread_lines: list[int]


class BaseComparison(msgspec.Struct):
    name: str
    # How it is known, as a clause.
    basis: str
    embedding_rows: int | None
    # The base is side A. If there is none, `reason` says why.
    comparison: CompareResult | None = None
    reason: str | None = None


class ShownFacts(msgspec.Struct, kw_only=True):
    """docs/columns.md gives their meanings."""

    family: str
    variant: str
    tokenizer_class: str | None
    save_era: str
    files: list[str]
    extra_ids: int | None
    sentinel_count: int | None
    sentinel_order: str
    sentinel_0_id: int | None
    sentinel_id_source: str | None
    added_token_count: int
    highest_id: int | None
    model_vocab_size: int | None
    model_max_length: int | None
    tag_pair_count: int | None
    fields: list[str]
    class_tokens: list[str]
    task_prompt: str | None
    task_prompt_basis: str | None


class CheckedTokenizer(ShownFacts, kw_only=True):
    repo_id: str = ""
    subfolder: str = ""
    revision: str | None = None
    loads_v4: bool | None
    loads_v5: bool | None
    outcomes: list[ReleaseOutcome]
    # The exact builds. With only one, `compared_before` is tokenizer.json; with no load, both are None.
    compared_before: str | None
    compared_after: str | None
    # Real loads compared its ids, or showed that it works under one build only.
    is_compared: bool
    ids_change: IdsChange | None
    ids_change_reason: str | None
    # Those in which the builds differ, such as `decoding`.
    changed_aspects: list[str]
    findings: list[Finding]
    # The codes of the findings that the user asked to leave out.
    ignored: list[str] = []
    not_checked: list[str]
    # On what was repaired in order to read a file.
    notes: list[str]
    # A repo from which it can take the files that it lacks.
    donor: str | None = None
    base: BaseComparison | None = None
    like: LabelCoverage | UnsetType = UNSET


class CheckResult(CheckedTokenizer, Printable, kw_only=True):
    """The folder or repo itself. Most have no other tokenizer. It is true if all of them pass."""

    verdict: Verdict
    # Why it is unchecked.
    reason: str | None
    # As the user named it.
    target: str
    # On what was passed over, or read only in part.
    input_notes: list[str]
    other_tokenizers: list[CheckedTokenizer]
    fix_command: str | None

    @property
    def tokenizers(self) -> list[CheckedTokenizer]:
        return [self, *self.other_tokenizers]

    def lines(self) -> list[str]:
        from tokcensus.checking.wording import check_lines  # which imports this module

        notes = [f"Note: {note}" for note in (self.reason, *self.input_notes) if note]
        return [*check_lines(self, is_verbose=False), *notes]

    def __bool__(self) -> bool:
        return self.verdict == "passes"

    def __repr__(self) -> str:
        return str(self)
