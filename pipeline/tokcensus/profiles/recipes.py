"""The part of a profile that says which pipeline a class builds."""

from typing import Any

import msgspec

# In a frame: the place of the text. Any other `$name` is the token that the setting of this name gives.
TEXT = "$text"
# In a model: the unknown token of the vocabulary file.
OWN_UNKNOWN = "$file"
# In a normalizer: the table of the file's own Precompiled step.
CHARSMAP = "$charsmap"
# What a SentencePiece file says of itself. Recipes depend on these as they do on settings.
SENTENCEPIECE_SWITCHES = ("is_bpe", "byte_fallback", "add_dummy_prefix", "remove_extra_whitespaces")


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class PartRecipe(Record, frozen=True, kw_only=True):
    """How a class comes by its normalizer or its pre-tokenizer."""

    # Whether it takes the one in tokenizer.json.
    is_kept: bool = False
    # Values that it writes into a kept step, by the type of that step.
    overrides: dict[str, dict[str, Any]] = {}
    # What it builds otherwise; and instead of that, if the file has a Precompiled step.
    built: Any = None
    built_with_charsmap: Any = None


class Recipe(Record, frozen=True, kw_only=True):
    """What a class builds from one kind of files under one choice of settings."""

    normalizer: PartRecipe = PartRecipe()
    pre_tokenizer: PartRecipe = PartRecipe()
    # The model without its vocabulary; None if it takes the one in tokenizer.json.
    model: dict[str, Any] | None = None
    # Merges made from SentencePiece pieces rank by the score of what they make, and not by its id.
    merges_by_score: bool = False
    keeps_post_processor: bool = False
    # The tokens around the text, unless a post-processor is kept. None if they could not be named.
    frame: tuple[str, ...] | None = None
    # The flags that are on for a named token that the files give as a plain string.
    token_flags: dict[str, tuple[str, ...]] = {}
    # The types of SentencePiece pieces that become added tokens: "control", "user_defined".
    added_pieces: tuple[str, ...] = ()
    # A pure-Python class has no pipeline to record. This is a hash of its ids on the probe texts.
    python_ids: str | None = None


class Recipes(Record, frozen=True, kw_only=True):
    # For each setting that matters: from the `state` of each value that does, to the first that acts alike.
    switches: dict[str, dict[str, str]] = {}
    # From `choice_key` to a key of the profile's `recipes`. A choice that is left out could not be recorded.
    choices: dict[str, str] = {}


def state(value: object) -> str:
    return "null" if value is None else "text" if isinstance(value, str) else "true" if value else "false"


def choice_key(states: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in sorted(states.items()))
