"""The facts on how the ids change from the newest release of one major version to that of the next."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, get_args

import msgspec

from tokcensus.compare.texts import (
    FIXED_TEXTS,
    ORDINARY_KINDS,
    OWN_TOKENS,
    Text,
    own_token_texts,
    sample_tokens,
)
from tokcensus.escaping import shortened, storable
from tokcensus.facts.token_kinds import AddedToken
from tokcensus.files import names
from tokcensus.parse.values import Evidence
from tokcensus.profiles.loader import Loader, current_loaders
from tokcensus.profiles.pipelines.added import named_tokens
from tokcensus.profiles.pipelines.building import (
    NeedsVocabularyError,
    NotToldError,
    Pipeline,
    as_saved,
    build,
    require_working,
)
from tokcensus.profiles.pipelines.comparing import Cause, Difference, differences
from tokcensus.profiles.pipelines.describing import changed_parts, shown_pair
from tokcensus.profiles.predicted_loads import PredictedLoads

Extent = Literal["none", "edge cases", "ordinary text"]
_MARKING_KINDS = ("sentinel", "open_tag", "close_tag", "self_closing_tag", "task_prompt", "lone_marker")
# Tokens that only hold a place, which no input has.
_FILLER = re.compile(r"(?<![a-z])(unused|reserved)[a-z_]*\d|>notused$|^<(unk|mask)_\d+>$", re.IGNORECASE)
_MOST_MOVED_TOKENS = 3


class IdChange(msgspec.Struct, frozen=True, kw_only=True):
    # The older release, or tokenizer.json as the `tokenizers` library reads it.
    baseline: str
    cause: Cause
    extent: Extent
    # The example holds a token that the model's inputs are full of: a sentinel, tag, marker or added word.
    is_at_marker: bool = False
    text: str | None = None
    before: str | None = None
    after: str | None = None
    # `expected` is what the baseline has, and `found` what the newer release has.
    parts: list[Evidence] = []


class ChangeFacts(msgspec.Struct, kw_only=True):
    """Changes between releases"""

    pipeline_change: Extent | None = None
    """How the ids would change if the tokenizer loaded under both releases"""
    pipeline_doubt: str | None = None
    """Why that cannot be told"""
    id_changes: list[IdChange] = []
    """One for each `baseline` and `cause`, with its `extent`, an example and the `parts` that differ"""
    is_held_against_file: bool = True
    """False if what the newer release builds could not be compared with tokenizer.json"""
    drop_byte_fallback: list[str] | None = None
    """The releases that build a model with no byte fallback, though the files have pieces for bytes"""


def change_facts(loaded: PredictedLoads, tokens: list[AddedToken]) -> ChangeFacts:
    facts = ChangeFacts(drop_byte_fallback=_drop_byte_fallback(loaded))
    try:
        facts.id_changes, facts.pipeline_change = _between_releases(loaded, tokens)
    except NotToldError as doubt:
        facts.pipeline_doubt = storable(str(doubt))
    try:
        facts.id_changes += _from_the_file(loaded, tokens)
    except NotToldError:
        facts.is_held_against_file = False
    return facts


def needs_vocabulary(loaded: PredictedLoads, tokens: list[AddedToken]) -> bool:
    try:
        _between_releases(loaded, tokens)
    except NotToldError as doubt:
        return isinstance(doubt, NeedsVocabularyError)
    return False


def _compared(loaded: PredictedLoads) -> list[Loader]:
    return current_loaders(loaded.loaders)[-2:]


def _between_releases(loaded: PredictedLoads, tokens: list[AddedToken]) -> tuple[list[IdChange], Extent]:
    loaders = _compared(loaded)
    if (named := loaded.parsed.pipeline_class) and not named.endswith("Fast"):
        raise NotToldError(f"model_index.json names {named}, a slow class; `tokcensus verify` loads it")
    for loader in loaders:  # before either asks for a vocabulary that would be of no use
        require_working(loader)
    old, new = (build(loaded.parsed, loader) for loader in loaders)
    if all(names.TOKENIZER_JSON in loader.source.files for loader in loaders):
        # A SentencePiece model may stand in for the unread vocabulary under one class alone.
        shared = old.model.vocabulary or new.model.vocabulary
        old, new = (replace(p, model=replace(p.model, vocabulary=shared)) for p in (old, new))
    baseline = loaders[0].profile.release
    if old.python_ids or new.python_ids:
        changes = list(_python_changes(baseline, old, new))
    else:
        changes = _changes(baseline, old, new, _markers(loaded, tokens))
    return changes, max((change.extent for change in changes), key=get_args(Extent).index, default="none")


def _from_the_file(loaded: PredictedLoads, tokens: list[AddedToken]) -> list[IdChange]:
    """For a tokenizer that the older release cannot load."""
    loader = _compared(loaded)[-1]
    if names.TOKENIZER_JSON not in loader.source.files:
        return []
    new = build(loaded.parsed, loader)
    parsed = as_saved(loaded.parsed, loader, new)
    return _changes(names.TOKENIZER_JSON, parsed, new, _markers(loaded, tokens))


def _markers(loaded: PredictedLoads, tokens: list[AddedToken]) -> list[str]:
    parsed = loaded.parsed
    markers = sorted(token.token for token in tokens if token.kind in _MARKING_KINDS)
    markers += sorted(token.token for token in tokens if token.kind == "word" and token.token.strip())
    markers = [marker for marker in markers if not _FILLER.search(marker)]
    if parsed.config.chat_template_id or names.CHAT_TEMPLATE in parsed.present:
        named = named_tokens(parsed, loaded.loader)
        markers += (named[key].content for key in ("eos_token", "bos_token") if key in named)
    return markers


def _changes(baseline: str, old: Pipeline, new: Pipeline, markers: list[str]) -> list[IdChange]:
    if old.model.settings.get("dropout") == new.model.settings.get("dropout"):
        old, new = map(_without_dropout, (old, new))
    both = new.added | old.added
    marking = sample_tokens(both[content] for content in markers if content in both)
    moved = [token for content, token in both.items() if old.added.get(content) != new.added.get(content)]
    others = [*sample_tokens(moved), *_renumbered(old, new), *sample_tokens(both.values())]
    own = own_token_texts(dict.fromkeys([*marking, *others]))
    found = [*differences(old, new, FIXED_TEXTS), *differences(old, new, own)]
    at_markers = set(own_token_texts(marking))

    def weight(difference: Difference) -> tuple[object, ...]:
        text = difference.text
        # The frames with spaces show the fault best.
        is_plain = text.text.startswith("The ") if text.kind == OWN_TOKENS else bool(text.text.strip())
        return (
            text.kind in ORDINARY_KINDS,
            text in at_markers,
            difference.is_sure,
            -len(difference.causes),
            is_plain,
            -len(text.text),
        )

    examples = {cause: d for d in sorted(found, key=weight) for cause in d.causes}
    if not all(example.is_sure for example in examples.values()):
        raise NeedsVocabularyError
    return [
        IdChange(
            baseline=baseline,
            cause=cause,
            extent=_extent(example.text),
            is_at_marker=example.text in at_markers,
            text=shortened(example.text.text, 200),
            **shown_pair(example.before, example.after),
            parts=changed_parts(cause, old, new),
        )
        for cause, example in sorted(examples.items())
    ]


def _without_dropout(pipeline: Pipeline) -> Pipeline:
    settings = {key: value for key, value in pipeline.model.settings.items() if key != "dropout"}
    return replace(pipeline, model=replace(pipeline.model, settings=settings))


def _renumbered(old: Pipeline, new: Pipeline) -> list[str]:
    """Tokens with other flags may be matched alike, and must not crowd out those with another id."""
    ids = [{content: token.id for content, token in pipeline.added.items()} for pipeline in (old, new)]
    moved = (content for content in ids[0] | ids[1] if ids[0].get(content, -1) != ids[1].get(content, -1))
    return [content for content in moved if len(content) <= 100][:_MOST_MOVED_TOKENS]


def _extent(text: Text) -> Extent:
    return "ordinary text" if text.kind in ORDINARY_KINDS else "edge cases"


def _python_changes(baseline: str, old: Pipeline, new: Pipeline) -> Iterator[IdChange]:
    """A pure-Python class cannot be run from here, so the ids that the profiles recorded are compared."""
    if not (old.python_ids and new.python_ids):
        raise NotToldError("one release runs it in Python and the other in the tokenizers library")
    if old.python_ids != new.python_ids:
        raise NotToldError("its class is written in Python, and that code differs between the releases")
    if _renumbered(old, new):
        parts = changed_parts("added tokens", old, new)
        yield IdChange(baseline=baseline, cause="added tokens", extent="edge cases", parts=parts)


def _has_byte_pieces(loaded: PredictedLoads) -> bool | None:
    json_file, base = loaded.parsed.tokenizer_json, loaded.layout.base
    if json_file is None or json_file.has_byte_fallback:
        return json_file is not None
    if json_file.is_byte_level or json_file.model_type not in ("BPE", "Unigram"):
        return False
    return None if base is None else all(f"<0x{byte:02X}>" in base.ids for byte in range(0x80, 0xC0))


def _drop_byte_fallback(loaded: PredictedLoads) -> list[str] | None:
    parsed = loaded.parsed
    dropping: list[str] = []
    for loader in _compared(loaded):
        if names.TOKENIZER_JSON in loader.source.files:
            if (has_it := _has_byte_pieces(loaded)) is None:
                return dropping or None
        else:
            read = (held.spec for name, held in parsed.sentencepieces.items() if name in loader.source.files)
            has_it = any(spec and spec.switches["byte_fallback"] for spec in read)
        if has_it and loader.source.outcome == "works":
            try:
                built = build(parsed, loader)
            except NotToldError:
                return dropping or None
            if not built.python_ids and not built.model.settings.get("byte_fallback"):
                dropping.append(loader.profile.release)
    return dropping
