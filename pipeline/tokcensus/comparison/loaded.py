"""A tokenizer that is loaded in a worker, and the calls that can be made of it."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from tokcensus.builds.load_folder import LoadFolder
from tokcensus.builds.workers import CUT_OFF, Worker
from tokcensus.comparison.prose import LANGUAGES, Encoded, served_languages
from tokcensus.comparison.results import Outcome, why_not_working
from tokcensus.comparison.texts import BUILT_IN_TEXTS, CHATS, NAMED_TOKENS, PAIRS, PROSE_KINDS, Text, TextSet
from tokcensus.files.names import MODEL_CONFIG
from tokcensus.files.records import digest
from tokcensus.parse.values import Evidence

Form = Literal["default", "reference", "spare", "slow", "file"]
# The time limit is for each question, and a class that is written in Python may be slow.
_CALLS_A_QUESTION = 64
_TEXTS_A_QUESTION = 1000
# For each text, as worker/hashing.py writes them: its ids, its ids in any order, and all else.
_TEXT_HASHES = struct.Struct("QQQ")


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
        """What two results must share to be the same. Models take missing token types for zeros."""
        return self.ids, self.types if any(self.types or ()) else None, self.text, self.error is None


class Description(msgspec.Struct):
    """A worker's reply to a load."""

    outcome: Outcome
    error: str | None = None
    # The values in config.json whose type stopped the load.
    refused_values: list[Evidence] = []
    loaded_class: str | None = None
    # The type of each step. None for a class that is written in Python.
    pipeline: dict[str, str] | None = None
    # A hash of those steps with their settings.
    steps_id: str | None = None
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

    @property
    def why_not_working(self) -> str | None:
        return why_not_working(self.outcome, self.error, self.ordinary_tokens)


@dataclass
class LoadedTokenizer:
    worker: Worker
    form: Form
    about: Description
    results: dict[Trial, Result] = field(default_factory=dict)
    # By `is_bare`. One tokenizer only ever meets one list of the user's texts.
    _text_hashes: dict[bool, bytearray] = field(default_factory=dict)
    _vocabulary: dict[str, int] | None = None

    @classmethod
    async def load(
        cls, worker: Worker, place: LoadFolder, form: Form, **arguments: object
    ) -> "LoadedTokenizer":
        """`arguments` go to `from_pretrained`."""
        folder, name, subfolder, class_name = place
        reply = await ask(
            worker,
            "load",
            folder,
            name=name,
            subfolder=subfolder,
            form=form,
            class_name=class_name,
            arguments=arguments,
        )
        if reply["outcome"] == "fails" and "for field" in reply["error"]:
            config = str(Path(folder, name, subfolder, MODEL_CONFIG))
            reply["refused_values"] = (await ask(worker, "refused_values", config))["values"]
        return cls(worker, form, msgspec.convert(reply, Description))

    @property
    def loads(self) -> bool:
        return self.about.outcome == "loads"

    @property
    def aspects(self) -> list[str]:
        """The aspects in which it can be compared."""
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

    async def text_hashes(self, texts: Sequence[str], *, is_bare: bool) -> Iterator[tuple[int, ...]]:
        return _TEXT_HASHES.iter_unpack(await self._packed_hashes(texts, is_bare))

    async def _packed_hashes(self, texts: Sequence[str], is_bare: bool) -> bytearray:
        packed = self._text_hashes.setdefault(is_bare, bytearray())
        while batch := texts[(done := len(packed) // _TEXT_HASHES.size) : done + _TEXTS_A_QUESTION]:
            reply = await ask(self.worker, "hash_texts", self.form, texts=batch, is_bare=is_bare)
            packed += bytes.fromhex(reply["hashes"])
        return packed

    async def why_no_text_encodes(self) -> str | None:
        results = await self.run([encoding(text) for text in BUILT_IN_TEXTS if text.text.strip()])
        if all(result.ids is None for result in results):
            return f"it loads, but raises an error on every text: {results[0].error}"
        return None

    async def text_with_false_eos(self) -> str:
        """The shortest built-in text that does not spell EOS, and still gets it more often than others do."""
        trials = [encoding(text) for text in BUILT_IN_TEXTS if text.text.strip()]
        eos, *results = await self.run([named_token("eos_token"), *trials])
        if not (eos.ids and eos.tokens):
            return ""
        spelled, frame = eos.tokens[0], await self.run([encoding(Text("empty", ""))])
        counts = {t.text: r.ids.count(eos.ids[0]) for t, r in zip(trials, results, strict=True) if r.ids}
        # Some classes put nothing around an empty text, and some add no EOS after one that ends in it.
        usual = max(min(counts.values(), default=0), (frame[0].ids or []).count(eos.ids[0]))
        odd = (text for text, count in counts.items() if count > usual and spelled not in text)
        return min(odd, key=len, default="")

    async def chat_errors(self) -> dict[str, str]:
        """For each template that renders none of the chats, why."""
        if not self.about.renders_chat:
            return dict.fromkeys(self.about.chat_templates, "the environment has no jinja2")
        results = {name: await self.run(_chats([name])) for name in self.about.chat_templates}
        return {name: found[0].error or "" for name, found in results.items() if all(r.error for r in found)}

    async def trials(
        self, texts: Sequence[Text], aspects: Sequence[str], other_templates: Sequence[str] = ()
    ) -> list[Trial]:
        """The calls that show these aspects. Decoding starts from this tokenizer's ids.

        Against a bare tokenizer.json, a class is asked not to clean up spaces, which the file cannot.
        """
        encodings = list(map(encoding, texts))
        is_bare = "special tokens" not in aspects
        decodings = [
            decoding(trial, result.ids, skips_special, is_bare)
            for trial, result in zip(encodings, await self.run(encodings), strict=True)
            if result.ids
            for skips_special in (False, True)
        ]
        others = [
            *map(pair, PAIRS),
            *map(named_token, NAMED_TOKENS),
            *_chats(sorted({*self.about.chat_templates, *other_templates})),
        ]
        return [*encodings, *decodings, *(trial for trial in others if trial.aspect in aspects)]

    async def behaviour_id(self, texts: TextSet) -> str:
        """Equal for two tokenizers between which `compare` would find no difference."""
        about, results = self.about, await self.run(await self.trials(texts.built_in, self.aspects))
        traits = about.vocabulary_id, about.flags, about.is_random, about.chat_templates
        of_user = [await self._packed_hashes(texts.user, False)] if texts.user else []
        return digest([[result.essence for result in results], *traits, *of_user])

    async def served_kinds(self) -> set[str]:
        """The kinds of prose that are in a language which its vocabulary serves."""
        (empty,) = await self.run([encoding(Text("empty", ""))])
        encoded = {}
        for name, language in LANGUAGES.items():
            trials = [encoding(Text(PROSE_KINDS[name], text)) for text in language.sentences]
            all_ids = [result.ids or [] for result in await self.run(trials)]
            decoded = await self.run([decoding(*both, True) for both in zip(trials, all_ids, strict=True)])
            token_count = sum(len(ids) - len(empty.ids or ()) for ids in all_ids)
            encoded[name] = Encoded(token_count, "".join(result.text or "" for result in decoded))
        return {PROSE_KINDS[name] for name in served_languages(encoded)}

    async def vocabulary(self) -> dict[str, int]:
        if self._vocabulary is None:
            self._vocabulary = dict((await ask(self.worker, "vocabulary", self.form))["ids"])
        return self._vocabulary

    async def save_pipeline(self, path: str) -> bool:
        return bool((await ask(self.worker, "save_pipeline", self.form, path=path))["is_saved"])


def encoding(text: Text) -> Trial:
    return Trial("ids", text.kind, text.text, ("encode", text.text))


def decoding(encoded: Trial, ids: Sequence[int | None], skips_special: bool, is_bare: bool = False) -> Trial:
    return Trial("decoding", encoded.kind, encoded.text, ("decode", tuple(ids), skips_special, is_bare))


def pair(texts: tuple[str, str]) -> Trial:
    return Trial("pair", "pairs", " | ".join(texts), ("encode", *texts))


def named_token(key: str) -> Trial:
    return Trial("special tokens", "named tokens", key, ("named", key))


def chat(messages: Sequence[tuple[str, str]], template: str) -> Trial:
    """Each message is a role with its content."""
    kind = "chats" if template == "default" else f"chats with the template {template}"
    return Trial("chat", kind, " ".join(map(": ".join, messages)), ("chat", tuple(messages), template))


def _chats(templates: Sequence[str]) -> list[Trial]:
    return [chat(messages, name) for name in templates for messages in CHATS]


async def ask(worker: Worker, question: str, subject: str, **arguments: object) -> dict[str, Any]:
    reply = await worker.ask(question, subject, **arguments)
    if reply.get("outcome") in CUT_OFF:
        raise CutOffError(reply["outcome"], reply["error"])
    return reply


def _as_sent(trial: Trial) -> tuple[Any, ...]:
    if trial.aspect == "chat":
        return "chat", [{"role": role, "content": content} for role, content in trial.call[1]], trial.call[2]
    return trial.call
