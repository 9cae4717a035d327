"""Predicts which class AutoTokenizer picks for a folder."""

from typing import Literal, NamedTuple

from tokcensus.files import names
from tokcensus.parse.folder import ParsedFolder
from tokcensus.profiles.profile import ModelType, Profile

# "fallback" is the generic class, where nothing better is found. The last two make the load fail.
Basis = Literal["declared", "model type", "repo name", "fallback", "unknown class", "no class"]
DoubtKind = Literal[
    "remote code",
    "a missing package",
    "an unread file",
    "a class that is not profiled",
    "another class in model_index.json",
    "a name that transformers takes for the vocabulary",
    "files for some releases only",
]


class Doubt(NamedTuple):
    """Why no outcome can be predicted, and the class, package or file that is the cause."""

    kind: DoubtKind
    subject: str


class ClassChoice(NamedTuple):
    """The class that is picked, and why. If `doubt` is set, `name` is only a guess."""

    name: str | None
    basis: Basis | None
    doubt: Doubt | None = None


def choose_class(parsed: ParsedFolder, profile: Profile) -> ClassChoice:
    if not parsed.is_config_known:
        return ClassChoice(None, None, Doubt("an unread file", names.TOKENIZER_CONFIG))
    choice = _by_auto_tokenizer(parsed, profile)
    if choice.doubt:
        return choice
    if parsed.pipeline_class and profile.class_names.get(parsed.pipeline_class, "") != choice.name:
        return choice._replace(doubt=Doubt("another class in model_index.json", parsed.pipeline_class))
    if "fast_tokenizer_files" in parsed.config.values:
        return choice._replace(doubt=Doubt("files for some releases only", "fast_tokenizer_files"))
    if parsed.model.configuration_files:
        return choice._replace(doubt=Doubt("files for some releases only", "configuration_files"))
    return choice


def _by_auto_tokenizer(parsed: ParsedFolder, profile: Profile) -> ClassChoice:
    if not parsed.config.has_remote_code and set(parsed.name_patterns) & set(profile.generic_names):
        return ClassChoice(profile.generic_class, "repo name")
    choice = _by_names(parsed, profile)
    traits = profile.classes.get(choice.name or "")
    if traits and traits.byte_level_class and parsed.tokenizer_json and parsed.tokenizer_json.is_byte_level:
        choice = choice._replace(name=traits.byte_level_class)
    if choice.doubt is None and _may_be_overruled(parsed, profile):
        return choice._replace(doubt=Doubt("an unread file", names.MODEL_CONFIG))
    return choice


def _by_names(parsed: ParsedFolder, profile: Profile) -> ClassChoice:
    model_type = _model_type(profile, parsed.model.model_type)
    declared = parsed.declared_class if parsed.config_class or model_type.heeds_model_config else None
    known = profile.class_names.get(declared or "")
    is_foreign_model = parsed.model.has_remote_code and parsed.model.model_type not in profile.model_types
    if parsed.config.has_remote_code or (is_foreign_model and not parsed.config_class):
        if known and parsed.config_class:  # a class of the same name in the release comes first
            return ClassChoice(known, "declared")
        return ClassChoice(None, None, Doubt("remote code", parsed.declared_class or "auto_map"))
    if declared and model_type.forced_class:
        return ClassChoice(
            model_type.forced_class, "declared" if known == model_type.forced_class else "model type"
        )
    if known:
        return ClassChoice(known, "declared")
    if declared:
        return ClassChoice(profile.fallback_class, "fallback" if profile.fallback_class else "unknown class")

    if model_type.follows_encoder:
        model_type = _model_type(profile, parsed.model.encoder_type)
    if model_type.package:
        return ClassChoice(None, None, Doubt("a missing package", model_type.package))
    if model_type.own_class is None:
        return ClassChoice(None, "no class")
    is_fallback = model_type.own_class == profile.generic_class and model_type.forced_class is None
    return ClassChoice(model_type.own_class, "fallback" if is_fallback else "model type")


def _model_type(profile: Profile, name: str | None) -> ModelType:
    return profile.model_types.get(name, profile.unknown_model_type) if name else profile.no_model_type


def _may_be_overruled(parsed: ParsedFolder, profile: Profile) -> bool:
    """Whether a config.json that we have not seen could lead to another class."""
    is_unread = names.MODEL_CONFIG in parsed.unread
    if parsed.config_class is None:
        return is_unread or parsed.is_single or parsed.is_damaged(names.MODEL_CONFIG)
    if not is_unread or parsed.model.model_type:
        return False
    return any(model_type.forced_class for model_type in profile.model_types.values())
