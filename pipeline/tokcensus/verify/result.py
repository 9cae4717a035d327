"""The result of `verify`. Its fields are the keys of the JSON."""

import msgspec

from tokcensus.comparison.results import Difference, IdsChange, Verdict

LEFT_OUT = "left out by --cover"


class OwnTexts(msgspec.Struct):
    """Counts the lines of --texts, repeats included."""

    # Those that get other ids. None if they could not be compared.
    changed: int | None
    total: int


class Span(msgspec.Struct, kw_only=True):
    """Neighbouring builds that behave alike, held against the first build."""

    first: str
    last: str
    verdict: Verdict = "unknown"
    ids_change: IdsChange | None = None
    cause: str | None = None
    # The same as the first build, but for ties.
    is_safe: bool = False
    own_texts: OwnTexts | None = None
    differences: list[Difference] = []

    @property
    def changed_text_count(self) -> int:
        """For putting the worst first. It is 0 too if the user's texts were not compared."""
        return self.own_texts.changed or 0 if self.own_texts else 0


class VerifiedTokenizer(msgspec.Struct, kw_only=True):
    repo_id: str
    subfolder: str
    revision: str | None
    downloads: int | None
    # None for a model in a cache, which does not record it.
    is_private: bool | None
    is_gated: bool | None
    verdict: Verdict = "unknown"
    cause: str | None = None
    ids_change: IdsChange | None = None
    # It makes the gate exit 2.
    is_unchecked: bool = True
    # The aspects.
    compared: list[str] = []
    loaded_classes: list[str | None] = []
    differences: list[Difference] = []
    own_texts: OwnTexts | None = None
    timeline: list[Span] = []
    newest_safe: str | None = None


class Totals(msgspec.Struct):
    """The counts of one verdict, or of one of its causes."""

    verdict: Verdict
    cause: str | None
    tokenizers: int
    repos: int
    owners: int
    downloads: int | None


class BuildTotals(msgspec.Struct):
    transformers: str
    # The version of the library beside it.
    tokenizers: str | None
    variants: int
    loaded: int
    failed: int
    undecided: int
    repos: int
    failing_repos: int
    failing_download_share: float | None


class WhatWasCompared(msgspec.Struct):
    before: str
    after: str
    before_tokenizers: str | None
    after_tokenizers: str | None
    aspects: list[str]
    built_in_texts: int
    your_texts: int
    # All of them, in order.
    builds: list[str] = []


class UnavailableBuild(msgspec.Struct):
    transformers: str
    reason: str


class LeftOut(msgspec.Struct):
    variants: int
    repos: int
    downloads: int


class VerifyResult(msgspec.Struct, kw_only=True):
    snapshot_id: str | None
    incomplete_reason: str | None
    unchecked: int
    loads_run: int
    newest_safe: str | None = None
    unavailable_builds: list[UnavailableBuild] = []
    compared: WhatWasCompared
    left_out: LeftOut
    verdicts: list[Totals]
    causes: list[Totals]
    versions: list[BuildTotals]
    # The gravest verdict first, then the most of the user's texts changed, then the most downloaded.
    tokenizers: list[VerifiedTokenizer]
