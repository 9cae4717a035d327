"""One folder's files, each read into its typed form."""

from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from tokcensus.files import names
from tokcensus.parse.model_info import ModelInfo
from tokcensus.parse.settings import Settings, by_id
from tokcensus.parse.tokenizer_json import TokenizerJson
from tokcensus.parse.values import Token
from tokcensus.parse.vocabulary import SentencePiece, Vocabulary


class Damage(msgspec.Struct, frozen=True):
    file: str
    cause: str
    is_over_limit: bool = False


@dataclass
class Saved:
    present: frozenset[str]
    is_single: bool
    model: ModelInfo
    # Content ids of the tokenizer files that were read, by name.
    content_ids: dict[str, str | None] = field(default_factory=dict)
    model_files_read: frozenset[str] = frozenset()
    damage: list[Damage] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    config: Settings = field(default_factory=Settings)
    token_map: Settings = field(default_factory=Settings)
    added_tokens: list[Token] = field(default_factory=list)
    tokenizer_json: TokenizerJson | None = None
    sentencepieces: dict[str, SentencePiece] = field(default_factory=dict)
    vocab_json: Vocabulary | None = None

    def has(self, *files: str) -> bool | None:
        """Whether the folder holds any of these files; unknown for the neighbours of a single file."""
        if not self.present.isdisjoint(files):
            return True
        return None if self.is_single else False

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
