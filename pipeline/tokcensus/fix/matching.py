"""Edits that write down what the reference release does, so that the other release does it too."""

import functools
import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tokcensus.comparison.traits import Traits
from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_list, as_object
from tokcensus.fix.edits import (
    GENERIC_CLASS,
    INDEX_ABOVE,
    Edit,
    Files,
    content_of,
    document,
    pipeline_class,
    with_document,
    with_values,
    without_keys,
)
from tokcensus.fix.prefixed_tokens import KEEP_SPELLING
from tokcensus.fix.trial_loader import Load
from tokcensus.parse.settings import NEW_LIST, OLD_LIST
from tokcensus.parse.steps import PARTS

# Version 5 no longer removes the space before punctuation in a BPE tokenizer's decoded text.
_FORCED_CLEAN_UP = "clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output"
CLEAN_UPS = (
    Edit(
        "Have version 5 remove the space before punctuation, as version 4 does",
        partial(with_values, values={_FORCED_CLEAN_UP: True}),
    ),
    Edit(
        "Have version 4 keep the space before punctuation, as version 5 does",
        partial(with_values, values={"clean_up_tokenization_spaces": False}),
    ),
)
_IDS = frozenset({"load", "ids", "decoding", "pair", "special tokens", "chat"})
_SHOWS_IN = {"clean_up_tokenization_spaces": "decoding", "model_input_names": "pair"}
_TYPES = "token_type_ids"
_WHISPER_TASKS = ("transcribe", "translate")


class Option(NamedTuple):
    edit: Edit
    # It is tried only if one of these aspects or settings differs.
    areas: frozenset[str] = _IDS


class Reference:
    """The reference's load, with its pipeline and that of the folder's tokenizer.json, spelled alike."""

    def __init__(self, load: Load, pipeline: JsonObject | None, in_file: JsonObject | None) -> None:
        self.load, self.traits, self.pipeline = load, load.traits, pipeline
        # It rewrites a whole vocabulary, and a search makes each edit many times.
        self.edited_tokenizer_json = functools.lru_cache(2)(partial(_with_parts, pipeline or {}, in_file))


def class_keeping_options(reference: Reference, files: Files, loads: Sequence[Load]) -> list[Option]:
    """The smallest come first. `loads` are those of `files`."""
    options = [*_switches(reference, loads), *_settings(reference)]
    if "tokenizer_class" not in document(files):
        name = GENERIC_CLASS if reference.load.is_generic else reference.load.class_name
        options.insert(0, Option(_setting("Name the class", tokenizer_class=name), frozenset({"load"})))
    if reference.pipeline:
        summary = "Write the reference's pipeline into tokenizer.json"
        options.append(Option(Edit(summary, partial(_with_pipeline, reference))))
    return options


def frozen_options(reference: Reference) -> list[Option]:
    return [*_settings(reference), Option(KEEP_SPELLING)]


def keep_token_types(reference: Traits, loads: Sequence[Load]) -> Edit | None:
    """For a BERT that gets no token types under some release, and so takes a pair of texts for one."""
    wanted = reference.settings["model_input_names"]
    is_lost = any(_TYPES not in load.traits.settings.get("model_input_names", [_TYPES]) for load in loads)
    if not (_TYPES in wanted and is_lost and reference.has_pair_types):
        return None
    return _setting(f"Give {_TYPES} under both releases", model_input_names=wanted)._replace(is_kept=True)


def freeze(reference: Reference, component: str) -> Edit:
    summary = f"Load the reference's pipeline from tokenizer.json as it stands, with {GENERIC_CLASS}"
    apply = partial(_frozen, reference, component)
    return Edit(summary, apply, is_unsafe=reference.traits.switches_language, is_kept=True)


def _setting(summary: str, **values: Any) -> Edit:
    return Edit(summary, partial(with_values, values=values))


def _switches(reference: Reference, loads: Sequence[Load]) -> Iterator[Option]:
    """Each value of the classes' own switches, unless every load has it already."""
    keys = {key for load in (reference.load, *loads) for key in load.traits.switches}
    if "predict_timestamps" in keys:
        prefix = _whisper_prefix(reference.traits.frame)
        yield Option(_setting("Name the language and task of Whisper's prefix", **prefix))
    for key in sorted(keys - {"predict_timestamps"}):
        for value in (True, False):
            if any(load.tokenizer.about.settings.get(key) is not value for load in loads):
                edit = _setting(f"Set {key} as the reference has it", **{key: value})
                yield Option(edit, frozenset({"ids"}))


def _whisper_prefix(frame: list[str]) -> JsonObject:
    marks = [token.strip("<|>") for token in frame[1:-1]]
    values: JsonObject = {} if "notimestamps" in marks else {"predict_timestamps": True}
    for mark in set(marks) - {"notimestamps"}:
        values["task" if mark in _WHISPER_TASKS else "language"] = mark
    return dict(sorted(values.items()))


def _settings(reference: Reference) -> Iterator[Option]:
    traits = reference.traits
    for key, value in traits.settings.items():
        edit = _setting(f"Write down the {key} that the class supplied", **{key: value})
        yield Option(edit, frozenset({key, _SHOWS_IN.get(key, key)}))
    yield from (Option(edit, frozenset({"decoding"})) for edit in CLEAN_UPS)
    for verb, apply in (("Name", _with_named), ("List", _with_list)):
        edit = Edit(f"{verb} the special tokens that the class supplied", partial(apply, traits))
        yield Option(edit, _IDS | {"all_special_tokens"})
    yield Option(Edit("List every added token with its id and flags", partial(_with_decoder, traits)))


def _with_named(traits: Traits, files: Files) -> Files:
    """Names the special tokens, wherever a file that loaders read says otherwise."""
    is_map_read = names.SPECIAL_TOKENS_MAP in files and "added_tokens_decoder" not in document(files)
    for name in (names.TOKENIZER_CONFIG, *[names.SPECIAL_TOKENS_MAP] * is_map_read):
        values = document(files, name)
        is_config = name == names.TOKENIZER_CONFIG
        changes = {
            key: token
            for key, token in traits.named.items()
            if content_of(values.get(key)) != token and (is_config or key in values)
        }
        files = with_values(files, changes, name)
    return files


def _with_list(traits: Traits, files: Files) -> Files:
    values = document(files)
    named = [*traits.named.values(), *map(content_of, as_object(values.get(NEW_LIST)).values())]
    listed = [token for token in traits.special if token not in named]
    written = list(map(content_of, as_list(values.get(OLD_LIST))))
    return files if sorted(map(str, written)) == sorted(listed) else with_values(files, {OLD_LIST: listed})


def _with_decoder(traits: Traits, files: Files) -> Files:
    old = document(files).get("added_tokens_decoder")
    if old is None and names.SPECIAL_TOKENS_MAP in files:  # loaders will now skip that file
        files = _with_list(traits, _with_named(traits, files))
    entries = {key: as_object(as_object(old).get(key)) | entry for key, entry in traits.added.items()}
    return files if entries == old else with_values(files, {"added_tokens_decoder": entries})


def _with_pipeline(reference: Reference, files: Files) -> Files:
    if "added_tokens_decoder" in document(files):  # the two lists of added tokens must agree
        files = _with_decoder(reference.traits, files)
    if names.TOKENIZER_JSON not in files:  # a path that was saved for it would hide the new file
        files = without_keys(files, ["tokenizer_file"])
    return files | reference.edited_tokenizer_json(files.get(names.TOKENIZER_JSON))


def _with_parts(pipeline: JsonObject, in_file: JsonObject | None, data: bytes | None) -> Files:
    """tokenizer.json with the parts in which the pipeline differs from it. The rest keeps its bytes."""
    if in_file is None or data is None:
        return with_document({}, names.TOKENIZER_JSON, pipeline | {"truncation": None, "padding": None})
    parts = {part: pipeline[part] for part in (*PARTS, "added_tokens") if pipeline[part] != in_file[part]}
    if not _is_same_model(pipeline["model"], in_file["model"]):
        parts["model"] = pipeline["model"]
    files = {names.TOKENIZER_JSON: data}
    return with_document(files, names.TOKENIZER_JSON, document(files, names.TOKENIZER_JSON) | parts)


def _is_same_model(first: JsonObject, second: JsonObject) -> bool:
    """Readers round the last digit of a Unigram score differently, so that digit does not count."""
    if first["type"] != "Unigram" or first | {"vocab": None} != second | {"vocab": None}:
        return first == second
    return len(first["vocab"]) == len(second["vocab"]) and all(
        piece == other and math.isclose(score, other_score, rel_tol=1e-6)
        for (piece, score), (other, other_score) in zip(first["vocab"], second["vocab"], strict=True)
    )


def _frozen(reference: Reference, component: str, files: Files) -> Files:
    traits, old = reference.traits, document(files)
    values = {"model_input_names": traits.settings["model_input_names"], "tokenizer_class": GENERIC_CLASS}
    # Version 4 writes this setting into a pre-tokenizer that has it, and takes an absent one for false.
    prefix_space = as_object(as_object(reference.pipeline).get("pre_tokenizer")).get("add_prefix_space")
    if prefix_space not in (None, old.get("add_prefix_space", False)):
        values["add_prefix_space"] = prefix_space
    if pipeline_class(files, component) not in (None, GENERIC_CLASS):
        files = with_values(files, {component: ["transformers", GENERIC_CLASS]}, INDEX_ABOVE)
    return _with_named(traits, with_values(_with_pipeline(reference, files), values))
