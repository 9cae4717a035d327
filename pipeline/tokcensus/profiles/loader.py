"""Predicts how one release loads a folder: its class, its vocabulary files and the tokens that it appends."""

from collections.abc import Iterable
from dataclasses import dataclass

from tokcensus.files.json_text import as_int
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.settings import OLD_LIST
from tokcensus.parse.values import Token, count_sentinels, sentinel_name
from tokcensus.parse.vocabulary import SentencePieceSpec
from tokcensus.profiles.class_choice import ClassChoice, Doubt, choose_class
from tokcensus.profiles.profile import Profile, TokenizerClass, current_profiles
from tokcensus.profiles.vocabulary_source import VocabularySource, find_source

_NO_CLASS = TokenizerClass(is_probed=False, keeps_json_tokens=True)


@dataclass(frozen=True)
class Loader:
    profile: Profile
    choice: ClassChoice
    traits: TokenizerClass
    source: VocabularySource
    extra_ids: int
    # The special-token list whose sentinels the constructor counts against extra_ids.
    checked_list: list[Token] | None
    # The listed tokens and sentinels that it adds last.
    appended: list[str]
    # Of the SentencePiece model, if the class reads one.
    sentencepiece_spec: SentencePieceSpec | None

    @property
    def is_byt5(self) -> bool:
        """The class takes `extra_ids` and reads no vocabulary file."""
        return self.traits.default_extra_ids is not None and not self.traits.files

    @property
    def is_t5(self) -> bool:
        return self.traits.default_extra_ids is not None and not self.is_byt5


def current_loaders(loaders: Iterable[Loader]) -> list[Loader]:
    """Those of the newest release of each major version."""
    return [loader for loader in loaders if any(loader.profile is p for p in current_profiles())]


def make_loader(parsed: ParsedFolder, profile: Profile, choice: ClassChoice | None = None) -> Loader:
    choice = choice or choose_class(parsed, profile)
    traits = profile.classes.get(choice.name or "", _NO_CLASS)
    if choice.name and choice.doubt is None:
        choice = choice._replace(doubt=_class_doubt(parsed, choice.name, traits))
    source = find_source(parsed, traits) if traits.is_probed else VocabularySource()
    extra_ids = 0
    if traits.default_extra_ids is not None and parsed.is_config_known:
        extra_ids = max(as_int(parsed.config.values.get("extra_ids", traits.default_extra_ids)) or 0, 0)

    if profile.reads_new_list:
        checked, own_list = _renamed_lists(parsed, source, traits)
    else:
        checked, own_list = _merged_list(parsed), None
    appended = [token.content for token in (checked or [] if own_list is None else own_list)]
    is_complete = checked is not None and (not traits.files or count_sentinels(checked))
    if own_list is None and not is_complete:
        appended += map(sentinel_name, range(extra_ids))
    spec = next((model.spec for name, model in parsed.sentencepieces.items() if name in source.files), None)
    return Loader(profile, choice, traits, source, extra_ids, checked, appended, spec)


def named_tokens(parsed: ParsedFolder, loader: Loader) -> dict[str, str]:
    """The special tokens by keys such as `eos_token`: those in the files, else the class's defaults."""
    in_files = parsed.config.named | parsed.legacy_map.named
    return loader.traits.default_tokens | {key: token.content for key, token in in_files.items()}


def _class_doubt(parsed: ParsedFolder, name: str, traits: TokenizerClass) -> Doubt | None:
    by_setting = (
        packages.get(str(parsed.config.values.get(key)))
        for key, packages in traits.packages_by_setting.items()
    )
    if package := traits.package or next(filter(None, by_setting), None):
        return Doubt("a missing package", package)
    return None if traits.is_probed else Doubt("a class that is not profiled", name)


def _merged_list(parsed: ParsedFolder) -> list[Token] | None:
    """Version 4 adds the list of special_tokens_map.json to the config's."""
    config, token_map = parsed.config, parsed.legacy_map
    if token_map.old_list is None:
        return config.old_list
    # An object never equals a string, so a name spelled both ways is listed twice.
    in_config = {(token.content, False) for token in config.old_list or []}
    in_config -= {(content, False) for content in config.object_entries}
    in_map = {
        (token.content, token.content in token_map.object_entries): token for token in token_map.old_list
    }
    return [*(config.old_list or []), *(token for key, token in in_map.items() if key not in in_config)]


def _renamed_lists(
    parsed: ParsedFolder, source: VocabularySource, traits: TokenizerClass
) -> tuple[list[Token] | None, list[Token] | None]:
    """Version 5's `additional_special_tokens` and `extra_special_tokens`, as the class receives them.

    It renames the first to the second in tokenizer_config.json, unless that file has both.
    """
    config, token_map = parsed.config, parsed.legacy_map
    checked = config.old_list if config.new_list else None
    if OLD_LIST in token_map.values:
        checked = token_map.old_list
    if not traits.takes_ids_literally and any(name in parsed.sentencepieces for name in source.files):
        checked = None  # the conversion puts the SentencePiece model's own control pieces in its place
    if token_map.new_list is None and config.new_list is None and OLD_LIST not in config.values:
        return checked, None
    return checked, [*config.listed, *(token_map.new_list or [])]
