"""Finds out, by real loads, how one tokenizer class treats its files."""

from itertools import combinations

from msgspec.structs import replace

from tokcensus.demo.builders import Files, token_object
from tokcensus.files import names
from tokcensus.parse.normalizing import normalizer
from tokcensus.parse.settings import NAMED_TOKENS
from tokcensus.parse.steps import adds_prefix_space, step_names
from tokcensus.parse.values import SENTINEL
from tokcensus.profiles.profile import (
    JSON_KINDS,
    SENTENCEPIECE_KINDS,
    Numbering,
    Outcome,
    OwnSteps,
    Source,
    TokenizerClass,
)
from tokcensus.profiles.recorder import probes
from tokcensus.profiles.recorder.prober import PickedClass, Pipeline, Prober, ProbeResult
from tokcensus.profiles.recorder.probes import TAG, own_files, tokenizer_json, with_parts, with_settings

_FAR_ID = 2_000_000


class ClassRecorder:
    def __init__(self, prober: Prober, picking: Files, choice: PickedClass) -> None:
        """`picking` holds the files that make AutoTokenizer pick this class."""
        self._prober, self._picking, self._choice = prober, picking, choice
        self._files = tuple(sorted(set(choice.files) - {names.TOKENIZER_JSON, names.TOKENIZER_CONFIG}))
        self._style = probes.STYLES[0]

    async def record(self) -> TokenizerClass:
        for style in probes.STYLES:
            if (await self._load(own_files(self._files, style))).outcome == "works":
                self._style = style
                break
        sources, sound = await self._sources()
        declared = TokenizerClass(
            files=self._files,
            default_special_tokens=self._choice.default_special_tokens,
            takes_src_lang=self._choice.takes_src_lang,
        )
        result = replace(declared, without_json=sources)
        if sound is not None:
            numbering = await self._numbering(tuple(sound))
            result = replace(result, numbering=numbering, own_steps=await self._own_steps(sound))
        if sound != {}:  # a class that needs no file would seem to work with any tokenizer.json
            result, sound_json = await self._with_json(result)
            sound = sound_json or sound
        if sound is None:
            package = next((source.package for source in sources.values() if source.package), None)
            return replace(declared, package=package, is_probed=False)
        far_token = {str(_FAR_ID): token_object(TAG, False)}
        numbered = await self._load(with_settings(sound, added_tokens_decoder=far_token))
        return replace(
            result,
            default_tokens={key: numbered.named[key] for key in NAMED_TOKENS if key in numbered.named},
            takes_ids_literally=numbered.added.get(TAG) == _FAR_ID,
            default_extra_ids=await self._default_extra_ids(sound),
            packages_by_setting=await self._packages_by_setting(sound),
        )

    async def _load(self, files: Files) -> ProbeResult:
        return await self._prober.load(self._picked(files))

    async def _pipeline(self, files: Files) -> Pipeline | None:
        """None too if these files make AutoTokenizer pick another class."""
        loaded = await self._load(files)
        return loaded.pipeline if loaded.loaded_class == self._choice.name else None

    def _picked(self, files: Files) -> Files:
        return with_settings(self._picking | files, **self._picking.get(names.TOKENIZER_CONFIG, {}))

    async def _source(self, folders: dict[str, Files]) -> tuple[Source, Files | None]:
        """Loads the same files with each kind of model. Also returns the first folder that loads."""
        loaded = {kind: await self._load(files) for kind, files in folders.items()}
        outcomes = {kind: result.outcome for kind, result in loaded.items() if result.loaded_class}
        if not outcomes:
            return Source(package=next(iter(loaded.values())).package), None
        byte_fallback = await self._byte_fallback(folders, outcomes)
        return Source(outcomes=outcomes, byte_fallback=byte_fallback), folders[next(iter(outcomes))]

    async def _sources(self) -> tuple[dict[str, Source], Files | None]:
        """Loads every combination of its files and tokenizer.model. Also returns the fullest that works."""
        candidates = sorted({*self._files, names.TOKENIZER_MODEL})
        sources, fullest = {}, None
        details: dict[tuple[str, ...], Source] = {}
        for present in (c for size in range(len(candidates) + 1) for c in combinations(candidates, size)):
            kinds = SENTENCEPIECE_KINDS if any(map(names.is_sentencepiece, present)) else ["any"]
            source, loading = await self._source({k: own_files(present, self._style, k) for k in kinds})
            if loading is not None:
                reads = await self._reads(loading)
                if reads not in details:
                    details[reads] = await self._details(loading, reads)
                source = replace(details[reads], outcomes=source.outcomes, byte_fallback=source.byte_fallback)
            if source != Source():
                sources[" ".join(present)] = source
            if "works" in source.outcomes.values() and set(present) <= set(self._files):
                fullest = loading
        return sources, fullest

    async def _reads(self, files: Files) -> tuple[str, ...]:
        damaged = {name: await self._load(files | {name: probes.GARBAGE}) for name in sorted(files)}
        return tuple(name for name, loaded in damaged.items() if loaded.outcome == "fails")

    async def _details(self, files: Files, reads: tuple[str, ...]) -> Source:
        faulty = {fault: await self._load(folder) for fault, folder in probes.faulty_folders(files).items()}
        with_absent = with_settings(
            files, added_tokens_decoder={str(_FAR_ID): token_object("<absent>", True)}
        )
        renamed = {
            key: await self._load(with_settings(with_absent, **{key: "<absent>"})) for key in NAMED_TOKENS
        }
        return Source(
            reads=reads,
            rejects=tuple(fault for fault, loaded in faulty.items() if loaded.outcome == "fails"),
            needs_pieces=tuple(key for key, loaded in renamed.items() if loaded.outcome == "fails" and reads),
        )

    async def _byte_fallback(self, folders: dict[str, Files], outcomes: dict[str, Outcome]) -> bool | None:
        """What the class sets byte fallback to, or None if it follows the file."""
        kind = next((k for k in ("BPE", "Unigram", "bpe", "unigram") if outcomes.get(k) == "works"), None)
        if kind is None:
            return None
        on, off = [await self._pipeline(probes.with_byte_fallback(folders[kind], v)) for v in (True, False)]
        return on.byte_fallback if on and off and on.byte_fallback == off.byte_fallback else None

    async def _own_steps(self, sound: Files) -> OwnSteps | None:
        if (usual := await self._pipeline(sound)) is None or not (normalize := normalizer(usual.normalizer)):
            return None

        async def steps_with(key: str, value: bool | None) -> object:
            built = await self._pipeline(with_settings(sound, **{key: value}))
            return built and (built.normalizer, built.pre_tokenizer)

        settings, false_if_null = [], []
        for key in probes.STEP_SETTINGS:
            on, off = await steps_with(key, True), await steps_with(key, False)
            if on and off and on != off:
                settings.append(key)
                if await steps_with(key, None) == off:
                    false_if_null.append(key)
        return OwnSteps(
            pre_tokenizers=tuple(name for name in step_names(usual.pre_tokenizer) if name != "Sequence"),
            lowercases="a" in normalize("A"),
            strips_accents=normalize("é").endswith("e"),
            replaces_newlines="\n" not in normalize("a\nb"),
            strips_end=normalize("a\n").endswith("a"),
            adds_prefix_space=adds_prefix_space([usual.normalizer, usual.pre_tokenizer]),
            settings=tuple(settings),
            false_if_null=tuple(false_if_null),
        )

    async def _with_kept_steps(self, result: TokenizerClass, sound: Files) -> TokenizerClass:
        odd = probes.odd_parts()
        if (built := await self._pipeline(with_parts(sound, **odd))) is None:
            return result
        result = replace(result, keeps_post_processor=built.post_processor == odd["post_processor"])
        if built.pre_tokenizer != odd["pre_tokenizer"]:
            return replace(result, own_steps=result.own_steps or await self._own_steps(sound))
        on, off = [await self._pipeline(with_parts(sound, **probes.step_options(v))) for v in (True, False)]
        overwritten = [
            step["type"]
            for part, step in probes.step_options(True).items()
            if on and off and getattr(on, part) == getattr(off, part)
        ]
        return replace(result, keeps_steps=True, overwritten_steps=tuple(overwritten))

    async def _with_json(self, result: TokenizerClass) -> tuple[TokenizerClass, Files | None]:
        source, sound = await self._source({kind: tokenizer_json(kind) for kind in JSON_KINDS})
        if sound is None or "works" not in source.outcomes.values():
            return result, None
        reads = await self._reads(sound | own_files(self._files, self._style))
        overridden = {
            key: await self._load(with_settings(sound, **{key: value}))
            for key, value in probes.JSON_OVERRIDES.items()
        }
        byte_level = (await self._load(tokenizer_json("BPE", is_byte_level=True))).loaded_class
        return replace(
            await self._with_kept_steps(result, sound),
            with_json=replace(
                await self._details(sound, reads),
                outcomes=source.outcomes,
                byte_fallback=source.byte_fallback,
            ),
            ignores_json_if=tuple(key for key, loaded in overridden.items() if loaded.outcome != "works"),
            keeps_json_tokens=TAG in (await self._load(with_settings(sound, added_tokens_decoder={}))).added,
            byte_level_class=None if byte_level == self._choice.name else byte_level,
        ), sound

    async def _numbering(self, files: tuple[str, ...]) -> Numbering | None:
        """Tries each style, since pieces that a class prepends go unseen if the file starts with them too."""
        for style in dict.fromkeys((self._style, *probes.STYLES)):
            if numbering := await self._numbering_of(own_files(files, style), style):
                return numbering
        return None

    async def _numbering_of(self, sound: Files, style: probes.Style) -> Numbering | None:
        """None unless one file's ordinary pieces come through in their order."""
        base = (await self._load(with_settings(sound, extra_ids=0))).base
        if not sound:
            return Numbering(leading=tuple(base)) if base else None
        for file in sound:
            head, ordinary = probes.pieces_of(file, style)
            stop = base.index(ordinary[-1]) + 1 if ordinary[-1] in base else 0
            start = stop - len(ordinary)
            if start < 0 or base[start:stop] != ordinary:
                continue
            leading, trailing = tuple(base[:start]), tuple(base[stop:])
            if list(leading) == head:
                return Numbering(file=file, trailing=trailing)
            if names.is_sentencepiece(file):
                return Numbering(file=file, leading=leading, replaced=len(head), trailing=trailing)
        return None

    async def _default_extra_ids(self, sound: Files) -> int | None:
        async def count(files: Files) -> int:
            loaded = await self._load(files)
            return sum(bool(SENTINEL.fullmatch(token)) for token in {*loaded.base, *loaded.added})

        return await count(sound) if await count(with_settings(sound, extra_ids=3)) == 3 else None

    async def _packages_by_setting(self, sound: Files) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for key, values in probes.PACKAGE_SETTINGS.items():
            for value in values:
                if package := (await self._load(with_settings(sound, **{key: value}))).package:
                    found.setdefault(key, {})[value] = package
        return found
