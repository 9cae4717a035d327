"""Which class AutoTokenizer picks for a folder."""

from typing import Literal, NamedTuple

from tokcensus.files import names
from tokcensus.parse.saved import Saved
from tokcensus.releases.profile import ModelType, Profile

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


class Choice(NamedTuple):
    """With a doubt, `name` is only a guess."""

    name: str | None
    basis: Basis | None
    doubt: Doubt | None = None


def choose_class(saved: Saved, profile: Profile) -> Choice:
    if not saved.is_config_known:
        return Choice(None, None, Doubt("an unread file", names.TOKENIZER_CONFIG))
    choice = _by_auto_tokenizer(saved, profile)
    if choice.doubt:
        return choice
    if saved.pipeline_class and profile.class_names.get(saved.pipeline_class, "") != choice.name:
        return choice._replace(doubt=Doubt("another class in model_index.json", saved.pipeline_class))
    if "fast_tokenizer_files" in saved.config.values:
        return choice._replace(doubt=Doubt("files for some releases only", "fast_tokenizer_files"))
    if saved.model.configuration_files:
        return choice._replace(doubt=Doubt("files for some releases only", "configuration_files"))
    return choice


def _by_auto_tokenizer(saved: Saved, profile: Profile) -> Choice:
    if not saved.config.has_remote_code and set(saved.name_patterns) & set(profile.generic_names):
        return Choice(profile.generic_class, "repo name")
    choice = _by_names(saved, profile)
    traits = profile.classes.get(choice.name or "")
    if traits and traits.byte_level_class and saved.tokenizer_json and saved.tokenizer_json.is_byte_level:
        choice = choice._replace(name=traits.byte_level_class)
    if choice.doubt is None and _may_be_overruled(saved, profile):
        return choice._replace(doubt=Doubt("an unread file", names.MODEL_CONFIG))
    return choice


def _by_names(saved: Saved, profile: Profile) -> Choice:
    model_type = _model_type(profile, saved.model.model_type)
    declared = saved.declared_class if saved.config_class or model_type.heeds_model_config else None
    known = profile.class_names.get(declared or "")
    is_foreign_model = saved.model.has_remote_code and saved.model.model_type not in profile.model_types
    if saved.config.has_remote_code or (is_foreign_model and not saved.config_class):
        if known and saved.config_class:  # a class of the same name in the release comes first
            return Choice(known, "declared")
        return Choice(None, None, Doubt("remote code", saved.declared_class or "auto_map"))
    if declared and model_type.forced_class:
        return Choice(
            model_type.forced_class, "declared" if known == model_type.forced_class else "model type"
        )
    if known:
        return Choice(known, "declared")
    if declared:
        return Choice(profile.fallback_class, "fallback" if profile.fallback_class else "unknown class")

    if model_type.follows_encoder:
        model_type = _model_type(profile, saved.model.encoder_type)
    if model_type.package:
        return Choice(None, None, Doubt("a missing package", model_type.package))
    if model_type.own_class is None:
        return Choice(None, "no class")
    is_fallback = model_type.own_class == profile.generic_class and model_type.forced_class is None
    return Choice(model_type.own_class, "fallback" if is_fallback else "model type")


def _model_type(profile: Profile, name: str | None) -> ModelType:
    return profile.model_types.get(name, profile.unknown_model_type) if name else profile.no_model_type


def _may_be_overruled(saved: Saved, profile: Profile) -> bool:
    """Whether a config.json that we have not seen could lead to another class."""
    is_unread = names.MODEL_CONFIG in saved.unread
    if saved.config_class is None:
        return is_unread or saved.is_single or saved.is_damaged(names.MODEL_CONFIG)
    if not is_unread or saved.model.model_type:
        return False
    return any(model_type.forced_class for model_type in profile.model_types.values())
