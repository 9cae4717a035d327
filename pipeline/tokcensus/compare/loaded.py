"""A tokenizer that a worker holds, and what it did with the samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import msgspec

from tokcensus.builds.load_folder import LoadFolder
from tokcensus.builds.workers import CUT_OFF, Worker
from tokcensus.compare.samples import CHATS, NAMED_TOKENS, PAIRS, USER_TEXTS
from tokcensus.compare.texts import ORDINARY_KINDS, Text
from tokcensus.files.records import digest
from tokcensus.store.verifications import Outcome

Form = Literal["default", "reference", "slow", "file"]
_CALLS_A_QUESTION = 500


class CutOffError(Exception):
    """The worker crashed, hung or ran out of memory."""

    def __init__(self, outcome: Outcome, error: str) -> None:
        super().__init__(error)
        self.outcome = outcome


class Trial(NamedTuple):
    """One call of a tokenizer. `text` is what a reader is shown of it."""

    aspect: str
    kind: str
    text: str
    call: tuple[Any, ...]


class Result(msgspec.Struct):
    ids: list[int | None] | None = None
    tokens: list[str] | None = None
    types: list[int] | None = None
    text: str | None = None
    error: str | None = None

    @property
    def essence(self) -> tuple[object, ...]:
        """What two results must share. Models take missing token types for zeros."""
        return self.ids, self.types if any(self.types or ()) else None, self.text, self.error is None


class Description(msgspec.Struct):
    outcome: Outcome
    error: str | None = None
    loaded_class: str | None = None
    ordinary_tokens: int | None = None
    sentinel_ids: str | None = None
    tag_ids: str | None = None
    # The version of `tokenizers`.
    library: str | None = None
    is_random: bool = False
    # Their names. One that has none is "default".
    chat_templates: list[str] = []
    renders_chat: bool = False
    chat_template_id: str | None = None
    vocabulary_id: str | None = None
    # Of each added token, those that are set.
    flags: dict[str, list[str]] = {}
    # The class's own switches, such as `legacy`.
    settings: dict[str, bool | None] = {}


@dataclass
class LoadedTokenizer:
    worker: Worker
    form: Form
    about: Description
    results: dict[Trial, Result] = field(default_factory=dict)

    @classmethod
    async def load(cls, worker: Worker, place: LoadFolder, form: Form) -> "LoadedTokenizer":
        folder, name, subfolder, class_name = place
        reply = await ask(
            worker, "load", folder, name=name, subfolder=subfolder, form=form, class_name=class_name
        )
        return cls(worker, form, msgspec.convert(reply, Description))

    @property
    def loads(self) -> bool:
        return self.about.outcome == "loads"

    @property
    def aspects(self) -> list[str]:
        """Those in which it can be compared."""
        if self.form == "file":
            return ["ids", "decoding", "pair"]
        has_chat = self.about.chat_templates and self.about.renders_chat
        return ["ids", "decoding", "pair", "special tokens", *(["chat"] if has_chat else [])]

    async def run(self, trials: Sequence[Trial]) -> list[Result]:
        new = [trial for trial in dict.fromkeys(trials) if trial not in self.results]
        for start in range(0, len(new), _CALLS_A_QUESTION):
            batch = new[start : start + _CALLS_A_QUESTION]
            reply = await ask(self.worker, "call", self.form, calls=list(map(_as_sent, batch)))
            self.results.update(zip(batch, msgspec.convert(reply["results"], list[Result]), strict=True))
        return [self.results[trial] for trial in trials]

    async def chat_errors(self) -> dict[str, str]:
        """For each template that renders none of the chats, why."""
        if not self.about.renders_chat:
            return dict.fromkeys(self.about.chat_templates, "the environment has no jinja2")
        results = {name: await self.run(_chats([name])) for name in self.about.chat_templates}
        return {name: found[0].error or "" for name, found in results.items() if all(r.error for r in found)}

    async def trials(
        self, texts: Sequence[Text], aspects: Sequence[str], other_templates: Sequence[str] = ()
    ) -> list[Trial]:
        """Decoding starts from this tokenizer's ids. Without special tokens, a class tidies no spaces."""
        encodings = list(map(encoding, texts))
        is_bare = "special tokens" not in aspects
        decodings = [
            Trial("decoding", trial.kind, trial.text, ("decode", tuple(result.ids), skips_special, is_bare))
            for trial, result in zip(encodings, await self.run(encodings), strict=True)
            if result.ids
            for skips_special in (False, True)
        ]
        others = [
            *(Trial("pair", "pairs", " | ".join(pair), ("encode", *pair)) for pair in PAIRS),
            *(Trial("special tokens", "named tokens", key, ("named", key)) for key in NAMED_TOKENS),
            *_chats(sorted({*self.about.chat_templates, *other_templates})),
        ]
        return [*encodings, *decodings, *(trial for trial in others if trial.aspect in aspects)]

    async def behaviour_id(self, texts: Sequence[Text]) -> str:
        """Equal for two tokenizers between which `compare` would find no difference."""
        about, results = self.about, await self.run(await self.trials(texts, self.aspects))
        traits = about.vocabulary_id, about.flags, about.is_random, about.chat_templates
        return digest([[result.essence for result in results], *traits])

    async def ids_ids(self, texts: Sequence[Text], tokens: Sequence[str]) -> tuple[str, str]:
        """Hashes of the ids of the ordinary texts, and of the other built-in texts and each added token."""
        ordinary = [text for text in texts if text.kind in ORDINARY_KINDS]
        others = [text for text in texts if text.kind not in (*ORDINARY_KINDS, USER_TEXTS)]
        lookups = [Trial("ids", "", token, ("look_up", token)) for token in tokens]
        first, second = [
            digest([result.ids for result in await self.run(trials)])
            for trials in (list(map(encoding, ordinary)), [*map(encoding, others), *lookups])
        ]
        return first, second

    async def vocabulary(self) -> dict[str, int]:
        return dict((await ask(self.worker, "vocabulary", self.form))["ids"])

    async def save_pipeline(self, path: str) -> bool:
        return bool((await ask(self.worker, "save_pipeline", self.form, path=path))["is_saved"])


def encoding(text: Text) -> Trial:
    return Trial("ids", text.kind, text.text, ("encode", text.text))


def _chats(templates: Sequence[str]) -> list[Trial]:
    return [
        Trial(
            "chat",
            "chats" if name == "default" else f"chats with the template {name}",
            " ".join(map(": ".join, chat)),
            ("chat", chat, name),
        )
        for name in templates
        for chat in CHATS
    ]


async def ask(worker: Worker, question: str, subject: str, **arguments: object) -> dict[str, Any]:
    reply = await worker.ask(question, subject, **arguments)
    if reply.get("outcome") in CUT_OFF:
        raise CutOffError(reply["outcome"], reply["error"])
    return reply


def _as_sent(trial: Trial) -> tuple[Any, ...]:
    if trial.aspect == "chat":
        return "chat", [{"role": role, "content": content} for role, content in trial.call[1]], trial.call[2]
    return trial.call
