"""Tells the fetcher which further file would settle what the files so far leave open."""

from collections.abc import Collection

from tokcensus.facts.family import DONUT_BASE_PROMPTS
from tokcensus.files import names
from tokcensus.parse.values import SENTINEL
from tokcensus.profiles.predicted_loads import PredictedLoads

FIRST_FILES = (
    names.TOKENIZER_CONFIG,
    names.ADDED_TOKENS,
    names.TOKENIZER_JSON,
    names.MODEL_CONFIG,
    names.TEXT_ENCODER_CONFIG,
)


def next_file(loaded: PredictedLoads, fetched_whole: Collection[str], *, may_be_donut: bool) -> str | None:
    """The next file to fetch whole. It depends on content alone, so every crawl reads the same files."""
    parsed = loaded.parsed
    if parsed.present.isdisjoint(names.TOKENIZER_FILES):
        return None
    wanted = [*_small_files(loaded), *_vocabulary_files(loaded)]
    if parsed.model.unread and not _is_settled_without_config(loaded, may_be_donut):
        wanted += names.CONFIG_FILES
    left = parsed.present.difference(fetched_whole)
    return next((name for name in wanted if name in left), None)


def _is_settled_without_config(loaded: PredictedLoads, may_be_donut: bool) -> bool:
    """Whether the family is known, and the class that hands out the ids."""
    parsed = loaded.parsed
    is_plain_t5 = loaded.loader.is_t5 and parsed.model.model_type and names.SPIECE_MODEL in parsed.present
    if parsed.declared_class is None and not is_plain_t5:
        return False
    if loaded.family == "donut":
        return True
    if may_be_donut:
        return False
    # An encoder-decoder pair names the type of its parts, which may be T5, in config.json only.
    return loaded.family == "t5" or parsed.model.model_type not in (None, "encoder-decoder")


def _small_files(loaded: PredictedLoads) -> list[str]:
    wanted = [] if loaded.parsed.has_decoder else [names.SPECIAL_TOKENS_MAP]
    if DONUT_BASE_PROMPTS.isdisjoint(loaded.layout.added):  # the processor may show the family
        wanted.append(names.PREPROCESSOR_CONFIG)
    # Most repos of a default crawl are T5s, and there it would cost a third more quota.
    if loaded.family != "t5" and not loaded.parsed.model.unread:
        wanted.append(names.GENERATION_CONFIG)
    return wanted


def _vocabulary_files(loaded: PredictedLoads) -> list[str]:
    read = {name for loader in loaded.loaders for name in loader.source.files}
    if names.TOKENIZER_JSON not in loaded.parsed.present and not loaded.loader.is_byt5:
        read.update(names.VOCABULARY_FILES)
    wanted = sorted(read - {names.TOKENIZER_JSON})
    if loaded.layout.base is None and not _ends_settle_the_ids(loaded):
        # The SentencePiece model is smaller and far more often a copy, so it is tried first.
        wanted += [*names.SENTENCEPIECE_FILES, names.TOKENIZER_JSON]
    elif loaded.parsed.tokenizer_json and loaded.parsed.tokenizer_json.model_type is None:
        wanted.append(names.TOKENIZER_JSON)
    return wanted


def _ends_settle_the_ids(loaded: PredictedLoads) -> bool:
    parsed, layout = loaded.parsed, loaded.layout
    if (ends := parsed.tokenizer_json) is None:
        return parsed.is_damaged(names.TOKENIZER_JSON)
    if None in layout.added.values() or (loaded.family == "t5" and not layout.sentinels):
        return False
    # An id with no row in the model is an error, unless a load closes a gap that the ends do not show.
    rows = parsed.model.vocab_size
    if ends.vocabulary_size is None and rows and any((i or 0) >= rows for i in layout.added.values()):
        return False
    # A token that no loader adds may be a piece all the same, and then nothing is lost by dropping it.
    if not parsed.written.keys() <= layout.added.keys():
        return False
    return not any(SENTINEL.fullmatch(piece) and piece not in layout.added for piece in ends.last_pieces)
