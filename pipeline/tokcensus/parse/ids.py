"""Replays how a loader hands out ids. The numbers in the files only set an order."""

from dataclasses import dataclass, field

from tokcensus.files import names
from tokcensus.parse.loaders import BYT5, MT5, T5, XLM_ROBERTA, Loader
from tokcensus.parse.saved import Saved
from tokcensus.parse.values import SENTINEL, sentinel_name
from tokcensus.parse.vocabulary import Vocabulary

_BYTE_VOCABULARY = Vocabulary.from_pieces(["<pad>", "</s>", "<unk>", *map(chr, range(256))])


@dataclass
class Layout:
    """The ids of one loaded tokenizer. With no `base`, they are as the files write them."""

    base: Vocabulary | None
    base_file: str | None
    base_size: int | None
    # Tokens that the loader registers, in or beyond the base vocabulary; None where no file gives the id.
    added: dict[str, int | None] = field(default_factory=dict)

    @property
    def sentinels(self) -> dict[str, int | None]:
        added = {token: token_id for token, token_id in self.added.items() if SENTINEL.fullmatch(token)}
        return {**(self.base.sentinels if self.base else {}), **added}

    @property
    def highest_id(self) -> int | None:
        last_piece = None if self.base_size is None else self.base_size - 1
        return max((i for i in [last_piece, *self.added.values()] if i is not None), default=None)


def lay_out(saved: Saved, loader: Loader) -> Layout | None:
    """The replayed ids, or None when this loader's base vocabulary is not at hand."""
    base_file = next(iter(loader.vocabulary_files), None)
    base = _base_vocabulary(saved, loader, base_file)
    if base is None:
        return None
    layout = Layout(base, base_file, len(base.pieces))
    next_id = len(base.pieces)
    from_json = saved.json_tokens if loader.keeps_json_tokens and base_file == names.TOKENIZER_JSON else []
    numbered = [*from_json, *saved.numbered_tokens]
    if loader.tokenizer_class == BYT5:
        # A pure-Python tokenizer takes the written ids literally, and counts on from how many it holds.
        layout.added = {token.content: token.id for token in numbered}
        next_id += len(layout.added.keys() - base.ids.keys())
    for content in [*(token.content for token in [*numbered, *saved.named]), *loader.appended]:
        if content in layout.added:
            continue
        if content in base.ids:
            layout.added[content] = base.ids[content]
        else:
            layout.added[content] = next_id
            next_id += 1
    return layout


def as_written(saved: Saved, loader: Loader) -> Layout:
    size = saved.tokenizer_json.vocabulary_size if saved.tokenizer_json else None
    added: dict[str, int | None] = {content: token.id for content, (token, _) in saved.written.items()}
    for content in [*(token.content for token in [*saved.named, *saved.listed]), *loader.appended]:
        added.setdefault(content, None)
    return Layout(None, None, size, added)


def _base_vocabulary(saved: Saved, loader: Loader, file: str | None) -> Vocabulary | None:
    if (
        loader.tokenizer_class in (T5, MT5, BYT5)
        and file != names.TOKENIZER_JSON
        and not saved.is_config_known
    ):
        return None  # the ids hang on an extra_ids that we cannot see
    if loader.tokenizer_class == BYT5:
        return _BYTE_VOCABULARY
    if file == names.VOCAB_JSON:
        return saved.vocab_json
    if file in saved.sentencepieces:
        return _converted(saved.sentencepieces[file].vocabulary, loader)
    if file != names.TOKENIZER_JSON or saved.tokenizer_json is None:
        return None
    return saved.tokenizer_json.vocabulary or _stand_in(saved, loader)


def _converted(pieces: Vocabulary, loader: Loader) -> Vocabulary:
    if loader.tokenizer_class in (T5, MT5) and loader.extra_ids:
        return pieces.extended([sentinel_name(number) for number in reversed(range(loader.extra_ids))])
    if loader.tokenizer_class == XLM_ROBERTA:
        return Vocabulary.from_pieces(["<s>", "<pad>", "</s>", "<unk>", *pieces.pieces[3:], "<mask>"])
    return pieces


def _stand_in(saved: Saved, loader: Loader) -> Vocabulary | None:
    """A SentencePiece model can stand for the unread middle of tokenizer.json if both end alike."""
    ends = saved.tokenizer_json
    if ends is None or not ends.last_pieces:
        return None
    for model in saved.sentencepieces.values():
        candidate = _converted(model.vocabulary, loader)
        agrees = all(candidate.ids.get(token.content, token.id) == token.id for token in ends.added)
        if agrees and list(candidate.pieces[-len(ends.last_pieces) :]) == ends.last_pieces:
            return candidate
    return None
