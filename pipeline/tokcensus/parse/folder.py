"""One folder's files, each read into its typed form."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from tokcensus.files import names
from tokcensus.parse.model_info import ModelInfo
from tokcensus.parse.settings import Settings, by_id
from tokcensus.parse.tokenizer_json import TokenizerJson
from tokcensus.parse.values import Token, as_name
from tokcensus.parse.vocabulary import Vocabulary

# Begins the cause of a file's damage, if that is only its name.
MISNAMED = "it is saved as"


class Damage(msgspec.Struct, frozen=True):
    file: str
    cause: str
    is_over_limit: bool = False


@dataclass
class ParsedFolder:
    present: frozenset[str]
    # Known names that the crawl did not look for.
    unsought: frozenset[str]
    is_single: bool
    model: ModelInfo
    # Those in a profile's `generic_names` that the repo's name matches.
    name_patterns: tuple[str, ...] = ()
    # By name, for all but the model's files. None for an unread file whose hash is not known either.
    content_ids: dict[str, str | None] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    damage: list[Damage] = field(default_factory=list)
    # Damage that was undone in memory, to read the facts.
    repairs: list[Damage] = field(default_factory=list)
    lookalikes: tuple[str, ...] = ()
    pipeline_class: str | None = None
    config: Settings = field(default_factory=Settings)
    token_map: Settings = field(default_factory=Settings)
    added_tokens: list[Token] = field(default_factory=list)
    tokenizer_json: TokenizerJson | None = None
    # From every vocabulary file but tokenizer.json.
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)
    merge_lines: list[str] = field(default_factory=list)
    chat_template_file: str | None = None

    def has(self, *files: str) -> bool | None:
        """Whether the folder holds any of these files; unknown for the neighbours of a single file."""
        if not self.present.isdisjoint(files):
            return True
        return None if self.is_single or self.unsought.issuperset(files) else False

    def vocabulary_in(self, files: Collection[str]) -> Vocabulary | None:
        """The one that gives the ids. Beside a table, a SentencePiece model only splits the text."""
        if names.TOKENIZER_JSON in files:
            return self.tokenizer_json.vocabulary if self.tokenizer_json else None
        tables_first = sorted(files, key=names.is_sentencepiece)
        return next(
            (self.vocabularies.get(name) for name in tables_first if name in names.VOCABULARY_FILES), None
        )

    @property
    def sentencepieces(self) -> dict[str, Vocabulary]:
        return {name: held for name, held in self.vocabularies.items() if name in names.SENTENCEPIECE_FILES}

    @property
    def defining_files(self) -> set[str]:
        """The files that some class may read, and that so tell this tokenizer from others."""
        return self.content_ids.keys() - ({names.SPECIAL_TOKENS_MAP} if self.has_decoder else set())

    @property
    def config_class(self) -> str | None:
        return as_name(self.config.values.get("tokenizer_class")) or None

    @property
    def declared_class(self) -> str | None:
        return self.config_class or self.model.tokenizer_class

    def is_damaged(self, file: str) -> bool:
        return any(damage.file == file for damage in self.damage)

    @property
    def is_config_known(self) -> bool:
        """Read, or certainly absent. Otherwise no default may be assumed for what it would have said."""
        return self.has(names.TOKENIZER_CONFIG) is not None and not self.is_damaged(names.TOKENIZER_CONFIG)

    @property
    def has_decoder(self) -> bool:
        return self.config.decoder is not None

    @property
    def json_tokens(self) -> list[Token]:
        return self.tokenizer_json.added if self.tokenizer_json else []

    @property
    def legacy_map(self) -> Settings:
        """special_tokens_map.json, which loaders skip once there is an added_tokens_decoder."""
        return Settings() if self.has_decoder else self.token_map

    @cached_property
    def numbered_tokens(self) -> list[Token]:
        """The tokens that a loader adds by rising id."""
        if self.config.decoder is not None:
            return self.config.decoder
        return by_id(list({token.id: token for token in [*self.added_tokens, *self.json_tokens]}.values()))

    @cached_property
    def written(self) -> dict[str, tuple[Token, str]]:
        """Every token that a file numbers, with that file; the most authoritative file wins."""
        sources = (
            (names.ADDED_TOKENS, self.added_tokens),
            (names.TOKENIZER_JSON, self.json_tokens),
            (names.TOKENIZER_CONFIG, self.config.decoder or []),
        )
        return {token.content: (token, file) for file, tokens in sources for token in tokens}

    @property
    def named(self) -> list[Token]:
        return list((self.config.named | self.legacy_map.named).values())

    @property
    def listed(self) -> list[Token]:
        """The special-token list; before 4.34 a change to it reached special_tokens_map.json only."""
        return self.legacy_map.listed or self.config.listed
