"""Edits that write down what the reference release does, so that the other release does it too."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_list, as_object
from tokcensus.fix.edits import (
    GENERIC_CLASS,
    GENERIC_CLASSES,
    Edit,
    Files,
    content_of,
    document,
    remembering,
    with_document,
    with_generic_class,
    with_values,
)
from tokcensus.fix.prefixed_tokens import KEEP_SPELLING
from tokcensus.fix.trial_loader import SWITCHES_LANGUAGE, Load, Traits
from tokcensus.parse.settings import NEW_LIST, OLD_LIST
from tokcensus.parse.steps import PARTS
from tokcensus.profiles.profile import current_profiles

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


@dataclass(frozen=True)
class Reference:
    loaded_class: str
    traits: Traits
    # The tokens that it puts around an empty text.
    frame: list[str]
    # It frames a pair with tokens of its own, and gives the second text another token type.
    has_pair_types: bool
    # As tokenizer.json would hold it. None for a class that is written in Python.
    pipeline: JsonObject | None = None
    # The folder's own tokenizer.json in the same spelling, if it has one that reads.
    file_pipeline: JsonObject | None = None
    may_fix_language: bool = False
    # Its key in a model_index.json.
    component: str = ""

    @cached_property
    def write_tokenizer_json(self) -> Callable[[Files], Files]:
        return remembering(partial(_with_differing_parts, self), names.TOKENIZER_JSON)

    @property
    def switches_language(self) -> bool:
        return SWITCHES_LANGUAGE in self.traits.own_methods

    @property
    def can_freeze(self) -> bool:
        is_barred = self.traits.needs_class or (self.switches_language and not self.may_fix_language)
        return self.pipeline is not None and not is_barred


def class_keeping_options(reference: Reference, files: Files) -> list[Option]:
    """The smallest come first."""
    options = [*_switches(reference), *_settings(reference)]
    if "tokenizer_class" not in document(files):
        loaded = reference.loaded_class
        name = GENERIC_CLASS if loaded in GENERIC_CLASSES else loaded.removesuffix("Fast")
        options.insert(0, Option(_setting("Name the class", tokenizer_class=name), frozenset({"load"})))
    if reference.pipeline:
        options.append(Option(write_pipeline(reference)))
    return options


def frozen_options(reference: Reference) -> list[Option]:
    return [*_settings(reference), Option(KEEP_SPELLING)]


def keep_token_types(reference: Reference, loads: Sequence[Load]) -> Edit | None:
    """For a BERT that gets no token types under some release, and so takes a pair of texts for one."""
    wanted = reference.traits.settings["model_input_names"]
    is_lost = any(_TYPES not in load.traits.settings.get("model_input_names", [_TYPES]) for load in loads)
    if _TYPES in wanted and is_lost and reference.has_pair_types:
        return _setting(f"Give {_TYPES} under both releases", model_input_names=wanted)._replace(
            is_wanted=True
        )
    return None


def write_pipeline(reference: Reference) -> Edit:
    return Edit("Write the reference's pipeline into tokenizer.json", partial(_with_pipeline, reference))


def freeze(reference: Reference) -> Edit:
    summary = f"Load the reference's pipeline from tokenizer.json as it stands, with {GENERIC_CLASS}"
    return Edit(summary, partial(_frozen, reference), is_unsafe=reference.switches_language, is_wanted=True)


def _setting(summary: str, **values: Any) -> Edit:
    return Edit(summary, partial(with_values, values=values))


def _switches(reference: Reference) -> Iterator[Option]:
    """The profiles know which settings each class heeds. A load then shows which value helps."""
    found: set[str] = set()
    for profile in current_profiles():
        traits = profile.classes.get(profile.class_names.get(reference.loaded_class, ""))
        found.update(traits.own_steps.settings if traits and traits.own_steps else ())
    if "predict_timestamps" in found:
        yield Option(_setting("Name the language and task of Whisper's prefix", **_whisper_prefix(reference)))
    for key in sorted(found - {"predict_timestamps"}):
        for value in (True, False):
            yield Option(_setting(f"Set {key} as the reference has it", **{key: value}), frozenset({"ids"}))


def _whisper_prefix(reference: Reference) -> JsonObject:
    marks = [token.strip("<|>") for token in reference.frame[1:-1]]
    values: JsonObject = {} if "notimestamps" in marks else {"predict_timestamps": True}
    for mark in set(marks) - {"notimestamps"}:
        values["task" if mark in _WHISPER_TASKS else "language"] = mark
    return dict(sorted(values.items()))


def _settings(reference: Reference) -> Iterator[Option]:
    traits = reference.traits
    for key, value in traits.settings.items():
        areas = {key, _SHOWS_IN.get(key, key)}
        yield Option(
            _setting(f"Write down the {key} that the class supplied", **{key: value}), frozenset(areas)
        )
    yield from (Option(edit, frozenset({"decoding"})) for edit in CLEAN_UPS)
    special = _IDS | {"all_special_tokens"}
    yield Option(
        Edit("Name the special tokens that the class supplied", partial(_with_named, traits)), special
    )
    yield Option(
        Edit("List the special tokens that the class supplied", partial(_with_list, traits)), special
    )
    yield Option(Edit("List every added token with its id and flags", partial(_with_decoder, traits)))


def _with_named(traits: Traits, files: Files) -> Files:
    """Only where a file that loaders read says otherwise."""
    for name in _token_files(files):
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


def _token_files(files: Files) -> list[str]:
    is_map_read = names.SPECIAL_TOKENS_MAP in files and "added_tokens_decoder" not in document(files)
    return [names.TOKENIZER_CONFIG, *[names.SPECIAL_TOKENS_MAP] * is_map_read]


def _with_pipeline(reference: Reference, files: Files) -> Files:
    if "added_tokens_decoder" in document(files):  # the two lists of added tokens must agree
        files = _with_decoder(reference.traits, files)
    return reference.write_tokenizer_json(files)


def _with_differing_parts(reference: Reference, files: Files) -> Files:
    """The rest of tokenizer.json keeps its bytes."""
    pipeline, in_file = reference.pipeline, reference.file_pipeline
    if pipeline is None:
        return files
    if in_file is None:
        return with_document({}, names.TOKENIZER_JSON, pipeline | {"truncation": None, "padding": None})
    parts = {part: pipeline[part] for part in (*PARTS, "added_tokens") if pipeline[part] != in_file[part]}
    if not _is_same_model(pipeline["model"], in_file["model"]):
        parts["model"] = pipeline["model"]
    return with_document(files, names.TOKENIZER_JSON, document(files, names.TOKENIZER_JSON) | parts)


def _is_same_model(first: JsonObject, second: JsonObject) -> bool:
    """The last digit of a score depends on who read it."""
    if first["type"] != "Unigram" or first | {"vocab": None} != second | {"vocab": None}:
        return first == second
    return len(first["vocab"]) == len(second["vocab"]) and all(
        piece == other and math.isclose(score, other_score, rel_tol=1e-6)
        for (piece, score), (other, other_score) in zip(first["vocab"], second["vocab"], strict=True)
    )


def _frozen(reference: Reference, files: Files) -> Files:
    traits, old = reference.traits, document(files)
    values = {"model_input_names": traits.settings["model_input_names"]}
    # Version 4 writes this setting into a pre-tokenizer that has it, and takes an absent one for false.
    prefix_space = as_object(as_object(reference.pipeline).get("pre_tokenizer")).get("add_prefix_space")
    if prefix_space not in (None, old.get("add_prefix_space", False)):
        values["add_prefix_space"] = prefix_space
    files = with_generic_class(_with_pipeline(reference, files), reference.component)
    return _with_named(traits, with_values(files, values))
