"""The result of `check`. Its fields are the keys of the JSON."""

import msgspec
from msgspec import UNSET, UnsetType

from tokcensus.comparison.results import IdsChange
from tokcensus.parse.values import Evidence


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
    not_checked: list[str]
    # On what was repaired in order to read a file.
    notes: list[str]
    # A repo from which it can take the files that it lacks.
    donor: str | None = None
    like: LabelCoverage | UnsetType = UNSET


class CheckResult(CheckedTokenizer, kw_only=True):
    """The folder or repo itself. Most have no other tokenizer."""

    other_tokenizers: list[CheckedTokenizer]
    fix_command: str | None

    @property
    def tokenizers(self) -> list[CheckedTokenizer]:
        return [self, *self.other_tokenizers]
