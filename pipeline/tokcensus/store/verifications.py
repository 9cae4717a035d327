"""The stored results of really loading a set of files under a build of transformers, and under two."""

from pathlib import Path
from typing import Literal

import msgspec

from tokcensus.store.layout import Store
from tokcensus.store.manifest import FORMAT_VERSION

# unknown: the load says nothing, as when a package is missing or a file is a Git LFS pointer.
Outcome = Literal["loads", "fails", "unknown", "crash", "timeout", "memory", "not_fetched"]
Verdict = Literal["same", "changed", "broken", "fixed", "fails", "unknown"]


class Verification(msgspec.Struct, kw_only=True):
    # Null in results from before format 3.
    store_format: int | None = FORMAT_VERSION
    fileset_id: str
    transformers: str
    build_id: str
    verified_at: str
    outcome: Outcome
    # Why it did not load, or what could not be compared although it did.
    error: str | None = None
    loaded_class: str | None = None
    # Tokens that are not added tokens. Null unless it loaded, and before format 3.
    ordinary_tokens: int | None = None
    # JSON objects: token to id, and probe text to ids.
    sentinel_ids: str | None = None
    tag_ids: str | None = None
    encodings: str | None = None

    # The rest is null before format 4.
    # Set if the result holds for these files in this repo alone, and not for their whole variant.
    repo_id: str | None = None
    # The version of the comparison, and the user's own texts if there were any.
    method_id: str | None = None
    texts_id: str | None = None
    # Hashes stand for all that it did, which keeps a row small. What differs is loaded again to see how.
    behaviour_id: str | None = None
    # Null if the slow class was not tried.
    slow_behaviour_id: str | None = None
    # Of the ids alone, on the ordinary and on the other built-in texts.
    ordinary_ids_id: str | None = None
    edge_ids_id: str | None = None
    aspects: list[str] | None = None
    # Null before format 5. It counts as a stub, but only since its own vocabulary is that small.
    is_tiny: bool | None = None

    @property
    def is_settled(self) -> bool:
        """Whether another try would give the same."""
        return self.outcome in ("loads", "fails", "unknown")


class Comparison(msgspec.Struct, kw_only=True):
    """From one build to another. The keys that it shares with a `Verification` mean the same."""

    store_format: int | None = FORMAT_VERSION
    fileset_id: str
    repo_id: str | None
    method_id: str
    texts_id: str | None
    before: str
    before_id: str
    after: str
    after_id: str
    verified_at: str
    verdict: Verdict
    is_settled: bool = True
    # The parts that explain the first difference; or why it broke, failed or cannot be told.
    cause: str | None = None
    # What was compared.
    aspects: list[str] = []
    # A JSON list.
    differences: str = "[]"


def comparisons_folder(store: Store) -> Path:
    return store.verified / "compared"
