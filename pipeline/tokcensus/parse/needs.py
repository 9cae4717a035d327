"""Tells the fetcher which further file would settle what the files so far leave open."""

from collections.abc import Collection

from tokcensus.files import names
from tokcensus.parse.loaded import Loaded
from tokcensus.parse.loaders import BYT5, MT5, T5, XLM_ROBERTA, declared_class
from tokcensus.parse.values import SENTINEL

FIRST_FILES = (
    names.TOKENIZER_CONFIG,
    names.ADDED_TOKENS,
    names.TOKENIZER_JSON,
    names.MODEL_CONFIG,
    names.TEXT_ENCODER_CONFIG,
)
_READABLE_VOCABULARIES = (*names.SENTENCEPIECE_FILES, names.VOCAB_JSON)


def next_file(loaded: Loaded, fetched_whole: Collection[str], *, may_be_donut: bool) -> str | None:
    """The next file to fetch whole. It depends on content alone, so every crawl reads the same files."""
    wanted = _wanted(loaded)
    if loaded.saved.model.unread and not _is_settled_without_config(loaded, may_be_donut):
        wanted += names.CONFIG_FILES
    return next((name for name in wanted if name in loaded.saved.present and name not in fetched_whole), None)


def _is_settled_without_config(loaded: Loaded, may_be_donut: bool) -> bool:
    """Whether the family is known, and the class that hands out the ids."""
    saved = loaded.saved
    is_plain_t5 = loaded.v4.tokenizer_class in (T5, MT5) and names.SPIECE_MODEL in saved.present
    if declared_class(saved) is None and not is_plain_t5:
        return False
    if loaded.family == "donut":
        return True
    if may_be_donut:
        return False
    # An encoder-decoder pair names the type of its parts, which may be T5, in config.json only.
    return loaded.family == "t5" or saved.model.model_type not in (None, "encoder-decoder")


def _wanted(loaded: Loaded) -> list[str]:
    saved, wanted = loaded.saved, []
    if not saved.has_decoder:
        wanted.append(names.SPECIAL_TOKENS_MAP)
    if loaded.family == "donut" and not saved.model.unread:
        wanted.append(names.GENERATION_CONFIG)
    if loaded.family == "other":
        if loaded.v4.tokenizer_class in (XLM_ROBERTA, None):
            wanted.append(names.PREPROCESSOR_CONFIG)
        # Only a vocabulary can show the family of a folder whose other files name none.
        if loaded.variant == "unknown" and names.TOKENIZER_JSON not in saved.present:
            wanted.append(names.SPIECE_MODEL)
        return wanted

    sources = {*loaded.v4.vocabulary_files, *loaded.v5.vocabulary_files}
    if names.TOKENIZER_JSON not in saved.present and loaded.v4.tokenizer_class != BYT5:
        sources.update(_READABLE_VOCABULARIES)
    wanted += [name for name in _READABLE_VOCABULARIES if name in sources]
    if loaded.layout.base is None and not _ends_settle_the_ids(loaded):
        # The SentencePiece model is smaller and far more often a copy, so it is tried first.
        wanted += [*names.SENTENCEPIECE_FILES, names.TOKENIZER_JSON]
    return wanted


def _ends_settle_the_ids(loaded: Loaded) -> bool:
    ends, layout = loaded.saved.tokenizer_json, loaded.layout
    if ends is None:
        return loaded.saved.is_damaged(names.TOKENIZER_JSON)
    in_json = {token.content: token.id for token in ends.added}
    if any(in_json.get(token.content) != token.id for token in loaded.saved.numbered_tokens):
        return False
    sentinels = layout.sentinels
    if None in sentinels.values() or (loaded.family == "t5" and not sentinels):
        return False
    if any(SENTINEL.fullmatch(piece) and piece not in in_json for piece in ends.last_pieces):
        return False
    if (size := ends.vocabulary_size) is None:
        return True
    beyond = sorted(token_id for token_id in in_json.values() if token_id is not None and token_id >= size)
    return beyond == list(range(size, size + len(beyond)))
