"""What real loads give: the observation of one tokenizer under one build, and the comparison of two."""

from typing import Literal, NamedTuple, get_args

import msgspec

from tokcensus.parse.values import Evidence
from tokcensus.profiles.profile import STUB_TOKENS

# Raise it when the same files could get another observation or comparison: other texts, another way to load
# or another rule for a cause. Stored results of an earlier version are shown until they are made again.
METHOD_VERSION = 2

# unknown: the load says nothing, as when a package is missing or a file is a Git LFS pointer.
Outcome = Literal["loads", "fails", "unknown", "crash", "timeout", "memory", "not_fetched"]
Verdict = Literal["same", "changed", "broken", "fixed", "fails", "unknown"]
# From the least to the gravest.
IdsChange = Literal["none", "ties", "edge cases", "ordinary text"]
# The part to blame where two equally good Unigram splits change places.
TIE = "scores"
# These are large JSON for the view `verified`. A comparison goes by `behaviour_id`, which is their hash.
TEXT_FIELDS = ("pipeline", "sentinel_ids", "tag_ids", "encodings", "decodings")


class Observation(msgspec.Struct, kw_only=True):
    """What one build does with one tokenizer."""

    # A hash of the files as a load sees them, the build, the user's texts and the method's version.
    observation_id: str
    transformers: str
    observed_at: str
    outcome: Outcome
    # Why it did not load, or what cannot be compared although it did.
    error: str | None = None
    # The values in config.json whose type stopped the load.
    refused_values: list[Evidence] = []
    loaded_class: str | None = None
    # Tokens that are not added tokens.
    ordinary_tokens: int | None = None
    # It is as small as a stub, but so is the vocabulary in its files, as one for DNA is.
    is_tiny: bool = False
    aspects: list[str] = []
    # The shortest built-in text in which something else is encoded as EOS. Empty if there is none.
    text_with_false_eos: str | None = None
    # Equal for two loads between which a comparison would find no difference.
    behaviour_id: str | None = None
    # The same with use_fast=False; None if that was not tried, or gives no slow class.
    slow_behaviour_id: str | None = None
    # Equal for two loads that behave alike with the same class and steps, so one explanation serves both.
    fingerprint: str | None = None
    # The TEXT_FIELDS.
    pipeline: str | None = None
    sentinel_ids: str | None = None
    tag_ids: str | None = None
    encodings: str | None = None
    decodings: str | None = None

    @property
    def is_settled(self) -> bool:
        """Whether another try would give the same."""
        return self.outcome in ("loads", "fails", "unknown")

    def reuse_keys(self, library: str | None) -> tuple[str, str]:
        """The second is for a comparison that blames this version of the `tokenizers` library."""
        return f"{self.fingerprint}", f"{self.fingerprint} {library}"

    def without_texts(self) -> "Observation":
        return msgspec.structs.replace(self, **dict.fromkeys(TEXT_FIELDS))


class Difference(msgspec.Struct):
    aspect: str
    # The parts of the pipeline that explain it, and what changed in them.
    cause: str
    detail: str
    text: str
    # Tokens, or a text: what was decoded or rendered, or an error.
    before: list[str] | str
    after: list[str] | str
    before_ids: list[int | None] | None = None
    after_ids: list[int | None] | None = None
    # The kinds and the number of the texts that differ in this way.
    kinds: list[str] = []
    texts: int = 1
    # How much it changes the ids of a text.
    extent: IdsChange = "none"
    # `cause` and `detail` as data. In the evidence, `expected` is before and `found` is after.
    parts: list[str] = []
    evidence: list[Evidence] = []


class Comparison(msgspec.Struct, kw_only=True):
    """From one observation to another."""

    before_id: str
    after_id: str
    # The builds. With only one, `before` is tokenizer.json.
    before: str
    after: str
    compared_at: str
    has_user_texts: bool
    verdict: Verdict
    is_settled: bool = True
    # The parts that explain the first difference; or why it broke, fails or was not compared.
    cause: str | None = None
    ids_change: IdsChange | None = None
    # Set if it works under both, and `ids_change` is None all the same.
    ids_change_reason: str | None = None
    aspects: list[str] = []
    differences: list[Difference] = []
    # For a tokenizer that only the later build loads: how that differs from its tokenizer.json.
    differences_from_file: list[Difference] | None = None
    # Which of the user's texts get other ids, for `changed_among`. None if they were not compared.
    changed_texts: str | None = None
    # It holds for any later observation of the tokenizer that has this among its `reuse_keys`.
    reuse_key: str | None = None

    @property
    def is_safe(self) -> bool:
        """Whether it is the same, but for ties."""
        has_only_ties = all(found.parts == [TIE] for found in self.differences)
        return self.verdict == "same" or (self.ids_change in ("none", "ties") and has_only_ties)


class FolderResult(NamedTuple):
    # One for each build, in their order.
    observations: list[Observation]
    # From the first build to each, itself included; or from tokenizer.json to the only one.
    comparisons: list[Comparison]

    @property
    def comparison(self) -> Comparison:
        return self.comparisons[-1]


def why_not_working(outcome: Outcome, error: str | None, ordinary_tokens: int | None) -> str | None:
    if outcome != "loads":
        return error
    return "it loads as a stub, with no vocabulary" if (ordinary_tokens or 0) <= STUB_TOKENS else None


def gravity(extent: IdsChange) -> int:
    return get_args(IdsChange).index(extent)
