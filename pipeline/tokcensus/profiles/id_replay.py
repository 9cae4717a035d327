"""Replays how transformers gives ids to added tokens. The ids in the files mostly just set their order."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from tokcensus.files import names
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.values import SENTINEL, Token, sentinel_name
from tokcensus.parse.vocabulary import Vocabulary
from tokcensus.profiles.loader import Loader
from tokcensus.profiles.profile import Numbering
from tokcensus.store.older_formats.ends import reliable_ids, vocabulary_with_ends


@dataclass
class IdLayout:
    """The ids of one loaded tokenizer. With no `base`, they are as the files write them."""

    base: Vocabulary | None
    base_file: str | None
    base_size: int | None
    # Tokens that the loader registers, in or beyond the base vocabulary; None where no file gives the id.
    added: dict[str, int | None] = field(default_factory=dict)
    # Some ids lie in a part of a file that was not read.
    is_partial: bool = False

    @cached_property
    def sentinels(self) -> dict[str, int | None]:
        added = {token: token_id for token, token_id in self.added.items() if SENTINEL.fullmatch(token)}
        return {**(self.base.sentinels if self.base else {}), **added}

    @property
    def highest_id(self) -> int | None:
        last_piece = None if self.base_size is None else self.base_size - 1
        ids = (token_id for token_id in [last_piece, *self.added.values()] if token_id is not None)
        return None if self.is_partial else max(ids, default=None)


def replay_ids(parsed: ParsedFolder, loader: Loader) -> IdLayout | None:
    """The replayed ids, or None when this loader's base vocabulary is not at hand."""
    base_file, base = _base_vocabulary(parsed, loader)
    if base is None:
        return None
    layout = IdLayout(base, base_file, len(base.pieces))
    next_id = len(base.pieces)
    numbered = numbered_tokens(parsed, loader)
    if loader.traits.takes_ids_literally:
        # A pure-Python tokenizer keeps the written ids, and numbers new tokens from its total size.
        layout.added = {token.content: token.id for token in numbered}
        next_id += len(layout.added.keys() - base.ids.keys())
    for content in [*(token.content for token in [*numbered, *parsed.named]), *loader.appended]:
        if content in layout.added:
            continue
        if content in base.ids:
            layout.added[content] = base.ids[content]
        else:
            layout.added[content] = next_id
            next_id += 1
    return layout


def ids_as_written(parsed: ParsedFolder, loader: Loader) -> IdLayout:
    added: dict[str, int | None] = {token.content: token.id for token in numbered_tokens(parsed, loader)}
    ends = parsed.tokenizer_json
    if ends is None:
        unnumbered = [token.content for token in [*parsed.named, *parsed.listed]]
        return IdLayout(None, None, None, dict.fromkeys([*unnumbered, *loader.appended]) | added)
    contents = [*added, *(token.content for token in parsed.named), *loader.appended]
    in_json = reliable_ids(ends, added)
    ids = {content: in_json.get(content) for content in contents}
    size = ends.vocabulary_size
    return IdLayout(None, None, size, ids, is_partial=size is None or None in ids.values())


def numbered_tokens(parsed: ParsedFolder, loader: Loader) -> list[Token]:
    keeps_json_tokens = loader.traits.keeps_json_tokens and names.TOKENIZER_JSON in loader.source.files
    return [*(parsed.json_tokens if keeps_json_tokens else []), *parsed.numbered_tokens]


def _base_vocabulary(parsed: ParsedFolder, loader: Loader) -> tuple[str | None, Vocabulary | None]:
    files, numbering = loader.source.files, loader.traits.numbering
    if names.TOKENIZER_JSON in files:
        if (json_file := parsed.tokenizer_json) is None:
            return None, None
        converted = (_converted(model, loader) for model in parsed.sentencepieces.values())
        return names.TOKENIZER_JSON, json_file.vocabulary or vocabulary_with_ends(json_file, converted)
    if numbering is None or (loader.traits.default_extra_ids is not None and not parsed.is_config_known):
        return None, None  # in the second case the ids depend on an extra_ids that was not read
    if numbering.file is None:
        return None, Vocabulary(numbering.leading)
    file = numbering.file if numbering.file in files else names.TOKENIZER_MODEL
    held = parsed.vocabularies.get(file) if file in files else None
    return file, _converted(held, loader) if held and held.pieces else None


def _converted(held: Vocabulary, loader: Loader) -> Vocabulary:
    numbering = loader.traits.numbering
    if numbering is None or not (numbering.leading or numbering.trailing or loader.extra_ids):
        return held
    return _renumbered(held, numbering, loader.extra_ids)


@lru_cache(4)
def _renumbered(held: Vocabulary, numbering: Numbering, extra_ids: int) -> Vocabulary:
    last = [*numbering.trailing, *map(sentinel_name, reversed(range(extra_ids)))]
    return Vocabulary([*numbering.leading, *held.pieces[numbering.replaced :], *last])
