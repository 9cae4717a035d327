"""The shape of a release profile, and the profiles that ship with the package."""

import functools
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

import msgspec

FOLDER = Path(__file__).parent
# A tokenizer with at most so many tokens that are not added tokens is a stub.
STUB_TOKENS = 5
JSON_KINDS = ("Unigram", "BPE", "WordPiece", "WordLevel")
SENTENCEPIECE_KINDS = ("unigram", "bpe", "word", "char")

Outcome = Literal["works", "stub", "fails"]
# Faults that stop some classes from loading in some releases. recorder/probes.py has a folder for each.
Fault = Literal[
    "extra_special_list",
    "extra_special_null",
    "extra_special_text",
    "map_objects",
    "untyped_list_entry",
    "method_as_key",
    "bad_model_config",
    "stale_tokenizer_file",
    "stale_vocabulary_path",
    "null_prefix_space",
    "text_extra_ids",
    "miscounted_sentinels",
    "no_sentinels_listed",
    "paired_merges",
    "new_metaspace",
    "no_normalizer",
    "no_pre_tokenizer",
    "single_pre_tokenizer",
    "bad_first_merge",
    "bad_merge",
    "bad_last_merge",
    "unknown_merge",
]


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Source(Record, frozen=True, kw_only=True):
    """How a class loads one combination of vocabulary files."""

    # By the kind of model in the files, such as "BPE" or "unigram", or under "any". A kind left out fails.
    outcomes: dict[str, Outcome] = {}
    # The files whose damage stops the load.
    reads: tuple[str, ...] = ()
    rejects: tuple[Fault, ...] = ()
    # The named tokens that must be pieces of the vocabulary, by their keys.
    needs_pieces: tuple[str, ...] = ()
    package: str | None = None
    # Set if the class turns byte fallback on or off, whatever the file says.
    byte_fallback: bool | None = None


class OwnSteps(Record, frozen=True, kw_only=True):
    """The main traits of the normalizer and pre-tokenizer that a class builds with its default settings."""

    # The types of the pre-tokenizer's steps.
    pre_tokenizers: tuple[str, ...] = ()
    lowercases: bool = False
    strips_accents: bool = False
    replaces_newlines: bool = False
    # White space at the end of a text, even a newline, is removed.
    strips_end: bool = False
    adds_prefix_space: bool = False
    # The keys of tokenizer_config.json that change these steps, such as do_lower_case.
    settings: tuple[str, ...] = ()
    # Those of them for which null acts as false, and not as the default.
    false_if_null: tuple[str, ...] = ()


class Numbering(Record, frozen=True, kw_only=True):
    """How a class makes its base vocabulary from its own files: `leading`, the file's pieces, `trailing`."""

    file: str | None = None
    leading: tuple[str, ...] = ()
    # How many of the file's first pieces give way to `leading`.
    replaced: int = 0
    trailing: tuple[str, ...] = ()


class TokenizerClass(Record, frozen=True, kw_only=True):
    # Its vocabulary files other than tokenizer.json.
    files: tuple[str, ...] = ()
    # Why nothing else is known: it needs this package, or none of the probes suited it.
    package: str | None = None
    is_probed: bool = True
    # Settings under which it needs a package, as {key: {value: package}}.
    packages_by_setting: dict[str, dict[str, str]] = {}

    # None for a class that does not take its vocabulary from tokenizer.json.
    with_json: Source | None = None
    # Settings that make it pass over tokenizer.json and build from its own files.
    ignores_json_if: tuple[str, ...] = ()
    # Whether tokens that only tokenizer.json adds survive beside an added_tokens_decoder.
    keeps_json_tokens: bool = False
    # Whether it takes the normalizer and the pre-tokenizer from tokenizer.json.
    keeps_steps: bool = False
    # The types of kept steps whose options it sets from tokenizer_config.json.
    overwritten_steps: tuple[str, ...] = ()
    keeps_post_processor: bool = False
    # The class that takes its place when tokenizer.json is byte-level.
    byte_level_class: str | None = None

    # By the names of the files present, sorted and joined with spaces. A combination left out fails.
    without_json: dict[str, Source] = {}
    numbering: Numbering | None = None
    # The named tokens that it has unless the files name others.
    default_tokens: dict[str, str] = {}
    # It keeps the ids in added_tokens_decoder even across a gap, as pure-Python classes do.
    takes_ids_literally: bool = False
    # None for a class that has no extra_ids setting.
    default_extra_ids: int | None = None
    # The default of its additional_special_tokens.
    default_special_tokens: tuple[str, ...] = ()
    takes_src_lang: bool = False
    # None for a pure-Python class, and for one that only ever takes its steps from tokenizer.json.
    own_steps: OwnSteps | None = None


class ModelType(Record, frozen=True, kw_only=True):
    # The class picked when no file names one.
    own_class: str | None = None
    # The class picked whatever the files name.
    forced_class: str | None = None
    follows_encoder: bool = False
    # Whether a class that only config.json names is honoured.
    heeds_model_config: bool = True
    # Set where the release could not read a config of this type without a further package.
    package: str | None = None


class Profile(Record, frozen=True, kw_only=True):
    version: str
    generic_class: str
    # The class picked when the one named does not exist.
    fallback_class: str | None
    # Whether extra_special_tokens is the special-token list, in place of additional_special_tokens.
    reads_new_list: bool
    method_names: tuple[str, ...]
    # Patterns of the repo names, in lower case, that get the generic class whatever their files say.
    generic_names: tuple[str, ...]
    no_model_type: ModelType
    unknown_model_type: ModelType
    # From each name that a file may declare to the class picked.
    class_names: dict[str, str]
    classes: dict[str, TokenizerClass]
    model_types: dict[str, ModelType]

    @property
    def release(self) -> str:
        return ".".join(self.version.split(".")[:2])

    @property
    def order(self) -> tuple[int, ...]:
        return tuple(map(int, self.release.split(".")))


@functools.cache
def profiles() -> tuple[Profile, ...]:
    """The profiled releases, oldest first."""
    found = (msgspec.json.decode(path.read_bytes(), type=Profile) for path in FOLDER.glob("*.json"))
    return tuple(sorted(found, key=lambda profile: profile.order))


@functools.cache
def current_profiles() -> tuple[Profile, ...]:
    """The newest of each major version. What goes wrong under older ones alone is only information."""
    return tuple({profile.order[0]: profile for profile in profiles()}.values())


def name_patterns(repo_id: str | None) -> tuple[str, ...]:
    """The patterns in any profile's `generic_names` that this repo id matches."""
    name = (repo_id or "").partition("@")[0].lower()  # a cache's further commits are name@commit
    return tuple(pattern for pattern in _all_names() if fnmatchcase(name, pattern))


def listed_names_regex() -> str:
    """Matches a whole name in lower case exactly if `name_patterns` finds a pattern for it."""
    patterns = (re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".") for pattern in _all_names())
    return f"^({'|'.join(patterns)})(@.*)?$"


@functools.cache
def _all_names() -> list[str]:
    return sorted({pattern for profile in profiles() for pattern in profile.generic_names})


def encode_profile(profile: Profile) -> bytes:
    """One line for each class and model type, so that a diff between two profiles can be read."""

    def lines(members: dict[str, bytes]) -> bytes:
        return b"{\n" + b",\n".join(msgspec.json.encode(k) + b": " + v for k, v in members.items()) + b"\n}"

    members = {name: msgspec.json.encode(value) for name, value in msgspec.structs.asdict(profile).items()}
    for name in ("class_names", "classes", "model_types"):
        members[name] = lines({k: msgspec.json.encode(v) for k, v in sorted(getattr(profile, name).items())})
    return lines(members) + b"\n"
