"""Finds out, by real loads, how one tokenizer class treats its files."""

from itertools import combinations

from msgspec.structs import replace

from tokcensus.demo.builders import Files, token_object
from tokcensus.files import names
from tokcensus.parse.settings import NAMED_TOKENS
from tokcensus.parse.values import SENTINEL
from tokcensus.profiles.profile import JSON_KINDS, SENTENCEPIECE_KINDS, Numbering, Source, TokenizerClass
from tokcensus.profiles.recipes import Recipe
from tokcensus.profiles.recorder import probes
from tokcensus.profiles.recorder.prober import Built, PickedClass, Prober, Seen
from tokcensus.profiles.recorder.probes import TAG, own_files, tokenizer_json, with_settings
from tokcensus.profiles.recorder.record_recipes import RecipeRecorder

_FAR_ID = 2_000_000


class ClassRecorder:
    def __init__(
        self, prober: Prober, picking: Files, choice: PickedClass, recipes: dict[str, Recipe]
    ) -> None:
        """`picking` holds the files that make AutoTokenizer pick this class. `recipes` gains this class's."""
        self._recipes = RecipeRecorder(self._build, recipes)
        self._prober, self._picking, self._name = prober, picking, choice.name
        self._files = tuple(sorted(set(choice.files) - {names.TOKENIZER_JSON, names.TOKENIZER_CONFIG}))
        self._style = probes.STYLES[0]

    async def record(self) -> TokenizerClass:
        for style in probes.STYLES:
            if (await self._load(own_files(self._files, style))).outcome == "works":
                self._style = style
                break
        sources, sound = await self._sources()
        result = TokenizerClass(files=self._files, without_json=sources)
        if sound is not None:
            result = replace(result, numbering=await self._numbering(tuple(sound)))
            result = replace(
                result, own_recipes=await self._recipes.from_own_files(tuple(sound), self._style)
            )
        if sound != {}:  # a class that needs no file would seem to work with any tokenizer.json
            result, sound_json = await self._with_json(result)
            sound = sound_json or sound
        if sound is None:
            package = next((source.package for source in sources.values() if source.package), None)
            return TokenizerClass(files=self._files, package=package, is_probed=False)
        far_token = {str(_FAR_ID): token_object(TAG, False)}
        numbered = await self._load(with_settings(sound, added_tokens_decoder=far_token))
        return replace(
            result,
            default_tokens={key: numbered.named[key] for key in NAMED_TOKENS if key in numbered.named},
            takes_ids_literally=numbered.added.get(TAG) == _FAR_ID,
            default_extra_ids=await self._default_extra_ids(sound),
            packages_by_setting=await self._packages_by_setting(sound),
        )

    async def _load(self, files: Files) -> Seen:
        return await self._prober.load(self._picked(files))

    async def _build(self, files: Files, texts: list[str]) -> Built | None:
        built = await self._prober.build(self._picked(files), texts)
        return built if built and built.loaded_class == self._name else None  # some files pick another class

    def _picked(self, files: Files) -> Files:
        return with_settings(self._picking | files, **self._picking.get(names.TOKENIZER_CONFIG, {}))

    async def _source(self, folders: dict[str, Files]) -> tuple[Source, Files | None]:
        """What these kinds of one set of files give, and the first that loads."""
        seen = {kind: await self._load(files) for kind, files in folders.items()}
        outcomes = {kind: result.outcome for kind, result in seen.items() if result.loaded_class}
        if not outcomes:
            return Source(package=next(iter(seen.values())).package), None
        return Source(outcomes=outcomes), folders[next(iter(outcomes))]

    async def _sources(self) -> tuple[dict[str, Source], Files | None]:
        """Every combination of its own files and tokenizer.model, and the fullest of its own that works."""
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
                source = replace(details[reads], outcomes=source.outcomes)
            if source != Source():
                sources[" ".join(present)] = source
            if "works" in source.outcomes.values() and set(present) <= set(self._files):
                fullest = loading
        return sources, fullest

    async def _reads(self, files: Files) -> tuple[str, ...]:
        damaged = {name: await self._load(files | {name: probes.GARBAGE}) for name in sorted(files)}
        return tuple(name for name, seen in damaged.items() if seen.outcome == "fails")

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
            rejects=tuple(fault for fault, seen in faulty.items() if seen.outcome == "fails"),
            needs_pieces=tuple(key for key, seen in renamed.items() if seen.outcome == "fails" and reads),
        )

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
            result,
            with_json=replace(await self._details(sound, reads), outcomes=source.outcomes),
            ignores_json_if=tuple(key for key, seen in overridden.items() if seen.outcome != "works"),
            keeps_json_tokens=TAG in (await self._load(with_settings(sound, added_tokens_decoder={}))).added,
            json_recipes=await self._recipes.from_json(sound[names.TOKENIZER_JSON]["model"]["type"]),
            byte_level_class=None if byte_level == self._name else byte_level,
        ), sound

    async def _numbering(self, files: tuple[str, ...]) -> Numbering | None:
        """A class may put pieces in front that one style has too, which hides its numbering."""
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
            seen = await self._load(files)
            return sum(bool(SENTINEL.fullmatch(token)) for token in {*seen.base, *seen.added})

        return await count(sound) if await count(with_settings(sound, extra_ids=3)) == 3 else None

    async def _packages_by_setting(self, sound: Files) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for key, values in probes.PACKAGE_SETTINGS.items():
            for value in values:
                if package := (await self._load(with_settings(sound, **{key: value}))).package:
                    found.setdefault(key, {})[value] = package
        return found
