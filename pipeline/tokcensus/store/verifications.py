"""The stored result of really loading one set of files under one build of transformers."""

from typing import Literal

import msgspec

from tokcensus.store.manifest import FORMAT_VERSION

Outcome = Literal["loads", "fails", "crash", "timeout", "memory", "not_fetched"]


class Verification(msgspec.Struct, kw_only=True):
    # Null in results from before format 3.
    store_format: int | None = FORMAT_VERSION
    fileset_id: str
    transformers: str
    build_id: str
    verified_at: str
    outcome: Outcome
    error: str | None = None
    loaded_class: str | None = None
    # Tokens that are not added tokens. Null unless it loaded, and before format 3.
    ordinary_tokens: int | None = None
    # JSON objects: token to id, and probe text to ids.
    sentinel_ids: str | None = None
    tag_ids: str | None = None
    encodings: str | None = None
