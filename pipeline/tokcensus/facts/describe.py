"""Turns folders into the rows that the rules read. None always means "not known"."""

import uuid
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple

from tokcensus.facts.added_token_effects import AddedTokenEffects, added_token_effects
from tokcensus.facts.chat import ChatFacts, chat_facts
from tokcensus.facts.conflicts import ConflictFacts, conflict_facts
from tokcensus.facts.embedding_overflow import EmbeddingOverflowFacts, embedding_overflow_facts
from tokcensus.facts.files import FileFacts, file_facts
from tokcensus.facts.identity import IdentityFacts, identity_facts
from tokcensus.facts.pipeline import PipelineFacts, pipeline_facts
from tokcensus.facts.roles import RoleFacts, role_facts
from tokcensus.facts.sentinels import SentinelFacts, sentinel_facts
from tokcensus.facts.settings import SettingFacts, setting_facts
from tokcensus.facts.special_ids import SpecialIdFacts, special_id_facts
from tokcensus.facts.spelling import SpellingFacts, spelling_facts
from tokcensus.facts.splitting import find_splitting
from tokcensus.facts.step_faults import StepFacts, step_facts
from tokcensus.facts.template import TemplateFacts, template_facts
from tokcensus.facts.token_ids import PromptFacts, TokenFacts, prompt_facts, token_facts
from tokcensus.facts.token_kinds import AddedToken, added_tokens
from tokcensus.facts.token_lookup import TokenLookup
from tokcensus.files.records import digest
from tokcensus.parse.reader import FolderReader, Input
from tokcensus.profiles.predicted_loads import predict_loads
from tokcensus.profiles.release_row import ReleaseRow, release_row

_FULL_WEIGHT = 200_000


class Facts(msgspec.Struct):
    """The fields of all these groups make one row of the table `facts`."""

    identity: IdentityFacts
    files: FileFacts
    settings: SettingFacts
    pipeline: PipelineFacts
    sentinels: SentinelFacts
    tokens: TokenFacts
    prompt: PromptFacts
    conflicts: ConflictFacts
    embedding_overflow: EmbeddingOverflowFacts
    special_ids: SpecialIdFacts
    roles: RoleFacts
    template: TemplateFacts
    chat: ChatFacts
    steps: StepFacts
    spelling: SpellingFacts
    added_token_effects: AddedTokenEffects

    def as_row(self) -> dict[str, Any]:
        return {name: value for group in astuple(self) for name, value in asdict(group).items()}


class TokenSet(msgspec.Struct):
    token_set_id: str
    tokens: list[AddedToken]


class Batch:
    """The rows for some inputs. They refer to no other batch, so each is judged and kept by itself."""

    def __init__(self) -> None:
        self.id = uuid.uuid4().hex[:16]
        self.facts: list[Facts] = []
        self.release_rows: list[ReleaseRow] = []
        self.token_sets: dict[str, TokenSet] = {}
        self._weight = 0

    @property
    def is_full(self) -> bool:
        return self._weight >= _FULL_WEIGHT

    def add(self, reader: FolderReader, given: Input) -> Facts:
        predicted = predict_loads(reader.parsed(given))
        parsed, tokens = predicted.parsed, added_tokens(predicted)
        lookup, splitting = TokenLookup(predicted), find_splitting(predicted)
        token_set_id = digest([self.id, tokens])
        self.token_sets.setdefault(token_set_id, TokenSet(token_set_id, tokens))
        facts = Facts(
            identity_facts(given.id, predicted),
            file_facts(parsed),
            setting_facts(parsed),
            pipeline_facts(parsed),
            sentinel_facts(predicted),
            token_facts(predicted, tokens, token_set_id),
            prompt_facts(predicted, tokens),
            conflict_facts(predicted),
            embedding_overflow_facts(predicted, tokens),
            special_id_facts(predicted, lookup),
            role_facts(predicted, lookup),
            template_facts(predicted, lookup),
            chat_facts(predicted, lookup),
            step_facts(parsed),
            spelling_facts(predicted, splitting),
            added_token_effects(predicted, tokens, splitting),
        )
        self.facts.append(facts)
        self.release_rows += (release_row(given.id, predicted, loader) for loader in predicted.loaders)
        # Roughly in tokens, since those take the memory.
        self._weight += len(facts.identity.trailing_pieces)
        self._weight += len(parsed.config.values) + sum(1 + len(token.token) // 64 for token in tokens)
        return facts


def in_batches(reader: FolderReader, inputs: Iterable[Input]) -> Iterator[Batch]:
    """Describes the inputs in batches that fit in memory. There is always one, even if it is empty."""
    batch = Batch()
    for given in inputs:
        if batch.is_full:
            yield batch
            batch = Batch()
        batch.add(reader, given)
    yield batch
