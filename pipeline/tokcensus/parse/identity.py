"""Content ids that say when two tokenizers, vocabularies or load variants are the same."""

from tokcensus.files import names
from tokcensus.files.records import digest
from tokcensus.parse.loaded import Loaded
from tokcensus.parse.loaders import BYT5
from tokcensus.parse.vocabulary import fingerprint


def identity_facts(loaded: Loaded) -> dict[str, str | None]:
    saved = loaded.saved
    # Only files that a crawl of the Hub always reads take part, so a local copy gets the same id.
    skipped = {names.MERGES, names.VOCAB_TXT} if saved.content_ids.keys() != {names.VOCAB_TXT} else set()
    if saved.has_decoder:
        skipped.add(names.SPECIAL_TOKENS_MAP)
    if names.TOKENIZER_JSON in saved.present:
        skipped |= {*names.SENTENCEPIECE_FILES, names.VOCAB_JSON}
    tokenizer_id = digest({name: value for name, value in saved.content_ids.items() if name not in skipped})
    sources = sorted({*loaded.v4.vocabulary_files, *loaded.v5.vocabulary_files})
    loading = [
        tokenizer_id,
        saved.is_single,
        [saved.content_ids.get(name, name in saved.present) for name in sources],
        [loaded.v4.tokenizer_class, loaded.v5.tokenizer_class],
        saved.is_damaged(names.MODEL_CONFIG),
        saved.repairs,
        # Other releases may choose another class for the same model type.
        [saved.model.model_type, saved.model.tokenizer_class],
    ]
    if names.MODEL_CONFIG in saved.model.unread:
        loading.append("config.json unread")
    return {
        "tokenizer_id": tokenizer_id,
        "variant_id": digest(loading),
        "vocabulary_id": _vocabulary_id(loaded),
    }


def _vocabulary_id(loaded: Loaded) -> str | None:
    json_file, base = loaded.saved.tokenizer_json, loaded.layout.base
    if loaded.loader.tokenizer_class == BYT5:
        return digest("bytes")
    if json_file is not None and json_file.last_merges:
        return fingerprint(reversed(json_file.last_merges))
    return fingerprint(reversed(base.pieces if base else json_file.last_pieces if json_file else []))
