"""Content ids that say when two tokenizers, vocabularies or load variants are the same."""

import msgspec

from tokcensus.files import names
from tokcensus.files.lookalikes import sought_part
from tokcensus.files.records import digest
from tokcensus.profiles.predicted_loads import PredictedLoads
from tokcensus.store.older_formats.ends import is_hash_id, vocabulary_fingerprint
from tokcensus.store.older_formats.snapshots import is_older_crawl


class IdentityFacts(msgspec.Struct, kw_only=True):
    """Identity"""

    input_id: str
    """Equal for folders that have the same facts"""
    tokenizer_id: str
    """Equal for the [same](method.md#identity) tokenizer files. Such ids may change between releases"""
    variant_id: str
    """Equal for tokenizers that load alike, and so share a result of `verify`"""
    name_patterns: list[str]
    """The patterns that the repo's name fits, of those for which a release picks another class"""
    read_files_id: str
    """As `variant_id`, but for the files that `AutoTokenizer` reads. Older results of `verify` go by it"""
    vocabulary_id: str | None
    """Equal for the same pieces with the same ids, whatever sentinels and added tokens follow them"""
    piece_count: int | None
    """How many pieces `vocabulary_id` covers"""
    trailing_pieces: list[str]
    """The pieces of the vocabulary after those, unless they are added tokens too"""
    has_unhashed_files: bool
    """A crawl in store format 1 left a tokenizer file unread, with no hash to tell it from others"""
    has_hashed_json: bool
    """A crawl in store format 1 or 4 identified tokenizer.json by its hash, and not by what it says"""
    family: str
    """`t5`, `donut` or `other`"""
    variant: str
    """The finer kind, such as `mt5`, `byt5` or `codet5`"""


def identity_facts(input_id: str, loaded: PredictedLoads) -> IdentityFacts:
    parsed = loaded.parsed
    content_ids = {name: parsed.content_ids[name] for name in parsed.defining_files}
    tokenizer_id = digest(content_ids)
    model = parsed.model
    # What any release may go by when it picks a class, and not what the profiled ones pick.
    choosing = [model.model_type, model.encoder_type, model.tokenizer_class, model.has_remote_code]
    config_state = [names.MODEL_CONFIG in parsed.unread, parsed.is_damaged(names.MODEL_CONFIG)]
    loading = [parsed.is_single, parsed.repairs, choosing, config_state, parsed.name_patterns]
    loading += [model.model_name] if model.model_name else []
    loading += [model.transformers_version, model.configuration_files, parsed.pipeline_class]
    loading += [parsed.config.own_token_keys, parsed.legacy_map.own_token_keys]
    loading += [list(map(sought_part, parsed.lookalikes))]
    read = {name for loader in loaded.loaders for name in loader.source.files}
    is_sure = not any(loader.choice.doubt for loader in loaded.loaders)
    unused = names.DEFINING_FILES - {*read, *names.SETTINGS_FILES, names.TOKENIZER_JSON} if is_sure else ()
    piece_count, pieces = _piece_count(loaded), loaded.layout.base.pieces if loaded.layout.base else []
    return IdentityFacts(
        input_id=input_id,
        tokenizer_id=tokenizer_id,
        variant_id=digest([tokenizer_id, loading]),
        name_patterns=list(parsed.name_patterns),
        read_files_id=digest(
            [{name: found for name, found in content_ids.items() if name not in unused}, loading]
        ),
        vocabulary_id=_vocabulary_id(loaded, piece_count),
        piece_count=piece_count,
        trailing_pieces=[piece for piece in pieces[piece_count:] if piece not in loaded.layout.added],
        has_unhashed_files=None in content_ids.values(),
        has_hashed_json=is_hash_id(content_ids.get(names.TOKENIZER_JSON)),
        family=loaded.family,
        variant=loaded.variant,
    )


def _piece_count(loaded: PredictedLoads) -> int | None:
    base, numbering = loaded.layout.base, loaded.loader.traits.numbering
    added = {*loaded.layout.added, *(numbering.trailing if numbering else ())}
    return base.count_before_tags(added) if base else None


def _vocabulary_id(loaded: PredictedLoads, piece_count: int | None) -> str | None:
    json_file, base = loaded.parsed.tokenizer_json, loaded.layout.base
    if loaded.loader.is_byt5:
        return digest("bytes")
    if is_older_crawl(loaded.parsed.unsought):
        return vocabulary_fingerprint(json_file, base)
    return base.identity(piece_count) if base and piece_count else None
