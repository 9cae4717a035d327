"""The predicted load of a folder under one release, as a row for the rules."""

import functools
from typing import get_args

import msgspec

from tokcensus.facts.conflicts import TokenConflict, dropped_json_tokens
from tokcensus.files import names
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.settings import NAMED_TOKENS, OLD_LIST
from tokcensus.parse.values import Evidence, count_sentinels, quoted
from tokcensus.profiles.class_choice import Basis, DoubtKind
from tokcensus.profiles.loader import Loader, named_tokens
from tokcensus.profiles.predicted_loads import PredictedLoads
from tokcensus.profiles.profile import STUB_TOKENS, Fault, Outcome, profiles
from tokcensus.profiles.vocabulary_source import VocabularyFault


class MissingPiece(msgspec.Struct):
    key: str
    token: str


class ReleaseRow(msgspec.Struct, kw_only=True):
    input_id: str
    """Joins to `facts`"""
    release: str
    """The release, such as `4.57`"""
    loaded_class: str | None
    """The class that `AutoTokenizer` picks; null if it finds none, or if that is not known"""
    class_basis: Basis | None
    """Why that class: `declared`, `model type`, `repo name`, `fallback`; or why none: `unknown class`,
    `no class`"""
    knows_declared_class: bool
    """The release has a class of the declared name"""
    is_generic_class: bool | None
    """The class is the generic one, which has no pipeline of its own"""
    is_class_forced: bool
    """The model type picks a class other than the generic one, whatever the files name"""
    is_translation_class: bool
    """The class takes `src_lang`, and adds that language's code to each text"""
    is_t5_class: bool | None
    """The class takes `extra_ids` and a vocabulary file"""
    is_byt5_class: bool | None
    """The class takes `extra_ids` and has bytes for a vocabulary"""
    doubt: DoubtKind | None
    """Why no outcome can be predicted"""
    doubt_subject: str | None
    """The class, package or file that the doubt is about"""

    vocabulary_files: list[str]
    """The files that the class takes its vocabulary from, whether or not the folder has them"""
    vocabulary_kind: str | None
    """The kind of model in those files, such as `BPE` or `unigram`"""
    vocabulary_outcome: Outcome | None
    """The outcome if the vocabulary were all that mattered"""
    vocabulary_fault: VocabularyFault | None
    """Why that is not `works`: `missing file`, `wrong model` or `wrong SentencePiece model`"""
    ordinary_tokens: int | None
    """Tokens that are not added tokens, counted only if they are few enough for a stub"""
    json_ignored_by: str | None
    """The setting that makes the class pass over tokenizer.json"""
    kept_parts: list[str]
    """Which of `pre_tokenizer` and `post_processor` it takes from tokenizer.json as they stand"""
    files_read: list[str]
    """The files whose damage stops the load, except vocabulary files that were parsed without fault"""

    rejects: dict[Fault, bool | None]
    """For each fault that profiles record, such as `rejects.map_objects`: whether it stops this class"""
    bad_values: list[Evidence]
    """Settings of a wrong type that reach the class"""
    reserved_keys: list[str]
    """Keys of tokenizer_config.json that are names of methods"""
    missing_pieces: list[MissingPiece] | None
    """Named tokens that the class needs in the vocabulary and does not find: `key` and `token`"""
    dropped_json_tokens: list[TokenConflict] | None
    """Tokens that tokenizer.json adds and this release drops"""
    expected_sentinels: int
    """`extra_ids`, or the class's default"""
    checked_sentinels: int | None
    """Sentinels in the list that the class compares with `extra_ids`"""
    checked_list_size: int | None
    """The length of that list"""


def release_row(input_id: str, predicted: PredictedLoads, loader: Loader) -> ReleaseRow:
    parsed, choice, source = predicted.parsed, loader.choice, loader.source
    is_sure = choice.doubt is None
    doubt = choice.doubt or source.doubt
    rejects = _rejects(loader)
    ordinary_tokens = _few_ordinary_tokens(parsed, loader) if is_sure else None
    outcome = "stub" if source.outcome == "works" and ordinary_tokens is not None else source.outcome
    model_type = loader.profile.model_types.get(parsed.model.model_type or "")
    checked = loader.checked_list
    if checked is not None and loader.is_byt5:
        checked = list({token.content: token for token in checked}.values())
    return ReleaseRow(
        input_id=input_id,
        release=loader.profile.release,
        loaded_class=choice.name if is_sure else None,
        class_basis=choice.basis if is_sure else None,
        knows_declared_class=parsed.declared_class in loader.profile.class_names,
        is_generic_class=choice.name == loader.profile.generic_class if is_sure else None,
        is_class_forced=bool(
            model_type and model_type.forced_class not in (None, loader.profile.generic_class)
        ),
        is_translation_class=loader.traits.takes_src_lang,
        is_t5_class=loader.is_t5 if is_sure else None,
        is_byt5_class=loader.is_byt5 if is_sure else None,
        doubt=doubt.kind if doubt else None,
        doubt_subject=doubt.subject if doubt else None,
        vocabulary_files=list(source.files) if is_sure else [],
        vocabulary_kind=source.kind,
        vocabulary_outcome=outcome if is_sure else None,
        vocabulary_fault=source.fault if is_sure else None,
        ordinary_tokens=ordinary_tokens,
        json_ignored_by=source.json_ignored_by if is_sure else None,
        kept_parts=_kept_parts(loader) if is_sure else [],
        files_read=_files_read(parsed, loader, rejects),
        rejects=rejects,
        bad_values=_bad_values(parsed, loader, rejects),
        reserved_keys=sorted(parsed.config.values.keys() & set(loader.profile.method_names)),
        missing_pieces=_missing_pieces(parsed, loader) if is_sure else None,
        dropped_json_tokens=dropped_json_tokens(predicted, loader),
        expected_sentinels=loader.extra_ids,
        checked_sentinels=count_sentinels(checked),
        checked_list_size=None if checked is None else len(checked),
    )


def _kept_parts(loader: Loader) -> list[str]:
    kept = {"pre_tokenizer": loader.traits.keeps_steps, "post_processor": loader.traits.keeps_post_processor}
    return [part for part, is_kept in kept.items() if is_kept and names.TOKENIZER_JSON in loader.source.files]


def _rejects(loader: Loader) -> dict[Fault, bool | None]:
    if loader.source.recorded is None or loader.choice.doubt:
        common = _common_rejects(loader.profile.release)
        return common if loader.choice.doubt else {fault: bool(is_so) for fault, is_so in common.items()}
    return {fault: fault in loader.source.recorded.rejects for fault in get_args(Fault)}


@functools.cache
def _common_rejects(release: str) -> dict[Fault, bool | None]:
    """For an unknown class: the faults that all classes reject or accept, and None for the others."""
    classes = next(profile for profile in profiles() if profile.release == release).classes.values()
    sources = [s for c in classes for s in (c.with_json, *c.without_json.values()) if s and s.outcomes]
    answers = {fault: {fault in source.rejects for source in sources} for fault in get_args(Fault)}
    return {fault: given.pop() if len(given) == 1 else None for fault, given in answers.items()}


def _files_read(parsed: ParsedFolder, loader: Loader, rejects: dict[Fault, bool | None]) -> list[str]:
    files = {names.TOKENIZER_CONFIG, *(() if loader.choice.doubt else loader.source.files)}
    if not parsed.has_decoder:
        files |= {names.SPECIAL_TOKENS_MAP, names.ADDED_TOKENS, names.TOKENIZER_JSON}
    if rejects["bad_model_config"] or not parsed.config_class:
        files.add(names.MODEL_CONFIG)
    return sorted((files & parsed.present) - parsed.vocabularies.keys())


def _bad_values(parsed: ParsedFolder, loader: Loader, rejects: dict[Fault, bool | None]) -> list[Evidence]:
    values = parsed.config.values
    overridden = parsed.legacy_map.values.keys() & set(NAMED_TOKENS)
    if rejects["untyped_list_entry"] is False or (loader.profile.reads_new_list and parsed.config.new_list):
        overridden.add(OLD_LIST)
    in_config = {key: bad for key, bad in parsed.config.bad_values.items() if key not in overridden}
    found = list((in_config | parsed.legacy_map.bad_values).values())
    if rejects["text_extra_ids"] and not isinstance(extra_ids := values.get("extra_ids", 0), int):
        found.append(Evidence(names.TOKENIZER_CONFIG, "extra_ids", quoted(extra_ids), "a whole number"))
    if rejects["null_prefix_space"] and values.get("add_prefix_space", True) is None:
        found.append(Evidence(names.TOKENIZER_CONFIG, "add_prefix_space", "null", "true or false"))
    return sorted(found, key=lambda bad: bad.key or "")


def _few_ordinary_tokens(parsed: ParsedFolder, loader: Loader) -> int | None:
    json_file = parsed.tokenizer_json if names.TOKENIZER_JSON in loader.source.files else None
    if json_file and json_file.vocabulary is None:
        # Only a great many sentinels make a stub too long to be read whole, and then its size shows.
        size = json_file.vocabulary_size
        count = None if size is None else size - sum((token.id or 0) < size for token in json_file.added)
    elif (vocabulary := parsed.vocabulary_in(loader.source.files)) and (
        vocabulary.pieces or not vocabulary.kind
    ):
        added = {token.content for token in [*parsed.numbered_tokens, *parsed.json_tokens, *parsed.named]}
        added.update(loader.appended, named_tokens(parsed, loader).values())
        count = (
            len(set(vocabulary.pieces) - added)
            if len(vocabulary.pieces) <= len(added) + STUB_TOKENS
            else None
        )
    else:
        return None
    return count if count is not None and count <= STUB_TOKENS else None


def _missing_pieces(parsed: ParsedFolder, loader: Loader) -> list[MissingPiece] | None:
    source, named = loader.source, named_tokens(parsed, loader)
    if source.recorded is None or source.outcome != "works":
        return []
    needed = {key: named.get(key) for key in source.recorded.needs_pieces}
    vocabulary = parsed.vocabulary_in(source.files)
    # Where only the ends of tokenizer.json were read, its added tokens stand for the special pieces.
    pieces = vocabulary.ids if vocabulary else {token.content for token in parsed.json_tokens}
    missing = [MissingPiece(key, token) for key, token in needed.items() if token and token not in pieces]
    return missing if vocabulary or not missing else None
