"""Predicts which files a class takes its vocabulary from, and whether it can load them."""

from typing import Literal, NamedTuple

from tokcensus.files import names
from tokcensus.files.lookalikes import passes_for_json
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.vocabulary import TIKTOKEN
from tokcensus.profiles.class_choice import Doubt
from tokcensus.profiles.profile import JSON_KINDS, SENTENCEPIECE_KINDS, Outcome, Source, TokenizerClass

VocabularyFault = Literal["missing file", "wrong model", "wrong SentencePiece model"]


class VocabularySource(NamedTuple):
    # The files that it reads, or would need.
    files: tuple[str, ...] = ()
    # The profile's entry for these files. If they do not load, the entry for the files that it needs.
    recorded: Source | None = None
    outcome: Outcome | None = None
    fault: VocabularyFault | None = None
    # The kind of model in the files.
    kind: str | None = None
    json_ignored_by: str | None = None
    doubt: Doubt | None = None


def find_source(parsed: ParsedFolder, traits: TokenizerClass) -> VocabularySource:
    has_json = names.TOKENIZER_JSON in parsed.present
    ignored_by = _overriding_setting(parsed, traits)
    if has_json and traits.with_json and not ignored_by:
        kind = parsed.tokenizer_json.model_type if parsed.tokenizer_json else None
        return _by_kind(traits.with_json, kind, "wrong model", JSON_KINDS)

    # With no tokenizer.json in sight, most classes take a tokenizer.model in place of their own file.
    candidates = {*traits.files, *(() if has_json else (names.TOKENIZER_MODEL,))}
    present = sorted(candidates & parsed.present)
    source = _own_source(parsed, traits, present)._replace(json_ignored_by=ignored_by)
    if not has_json and (doubt := _foreign_vocabulary(parsed, present) or _lookalike(parsed, traits)):
        return source._replace(outcome=None, fault=None, doubt=doubt)
    unseen = next((name for name in source.files if parsed.has(name) is None), None)
    if source.outcome != "works" and unseen:
        return source._replace(outcome=None, fault=None, doubt=Doubt("an unread file", unseen))
    return source


def _overriding_setting(parsed: ParsedFolder, traits: TokenizerClass) -> str | None:
    values = parsed.config.values
    is_set = {
        "add_prefix_space": values.get("add_prefix_space") is not None,
        "from_slow": bool(values.get("from_slow")),
        "tokenizer_file": values.get("tokenizer_file", "") is None,
    }
    return next((key for key in traits.ignores_json_if if is_set[key]), None)


def _own_source(parsed: ParsedFolder, traits: TokenizerClass, present: list[str]) -> VocabularySource:
    recorded = traits.without_json.get(" ".join(present))
    if recorded and recorded.package:
        return VocabularySource(tuple(present), doubt=Doubt("a missing package", recorded.package))
    if recorded and "works" in recorded.outcomes.values():
        if "any" in recorded.outcomes:
            return VocabularySource(recorded.reads, recorded, recorded.outcomes["any"])
        model = next((parsed.vocabularies[n] for n in recorded.reads if n in parsed.sentencepieces), None)
        return _by_kind(
            recorded, model.kind if model else None, "wrong SentencePiece model", SENTENCEPIECE_KINDS
        )

    own = (s for files, s in traits.without_json.items() if set(files.split()) <= set(traits.files))
    needed = next((s for s in own if "works" in s.outcomes.values()), traits.with_json)
    # A single file may well have a tokenizer.json for a neighbour.
    nearest = (traits.with_json if parsed.is_single else recorded) or needed
    return VocabularySource(
        needed.reads if needed else (), nearest, "stub" if recorded else "fails", "missing file"
    )


def _by_kind(
    recorded: Source, kind: str | None, fault: VocabularyFault, kinds: tuple[str, ...]
) -> VocabularySource:
    outcome: Outcome | None = None
    if kind is not None:
        outcome = recorded.outcomes.get(kind, "fails")
    elif recorded.outcomes == dict.fromkeys(kinds, "works"):
        outcome = "works"
    return VocabularySource(recorded.reads, recorded, outcome, fault if outcome == "fails" else None, kind)


def _foreign_vocabulary(parsed: ParsedFolder, present: list[str]) -> Doubt | None:
    """Formats that transformers converts with a further package, and that we do not read."""
    kinds = (parsed.vocabularies[name].kind for name in present if name in parsed.vocabularies)
    if TIKTOKEN in kinds or not parsed.present.isdisjoint(names.FOREIGN_VOCABULARIES):
        return Doubt("a missing package", TIKTOKEN)
    return None


def _lookalike(parsed: ParsedFolder, traits: TokenizerClass) -> Doubt | None:
    """A file such as old.tokenizer.model may be taken for the vocabulary; only a real load shows that."""
    stopping = next(filter(passes_for_json, parsed.lookalikes), None)
    # A name that passes for tokenizer.json ends that search, and the class then reads its own files.
    if not (parsed.lookalikes and traits.files) or (stopping and not parsed.present.isdisjoint(traits.files)):
        return None
    return Doubt("a name that transformers takes for the vocabulary", stopping or parsed.lookalikes[0])
