"""Finds out, by real loads, which pipeline one class builds, and which settings change it."""

from collections.abc import Awaitable, Callable
from itertools import product
from typing import Any

from tokcensus.compare.texts import FIXED_TEXTS, own_token_texts
from tokcensus.demo.builders import Files, token_object
from tokcensus.files import names
from tokcensus.files.records import digest
from tokcensus.parse.steps import with_charsmap
from tokcensus.profiles.recipes import (
    CHARSMAP,
    OWN_UNKNOWN,
    SENTENCEPIECE_SWITCHES,
    TEXT,
    PartRecipe,
    Recipe,
    Recipes,
    choice_key,
    state,
)
from tokcensus.profiles.recorder import recipe_probes
from tokcensus.profiles.recorder.prober import Built
from tokcensus.profiles.recorder.probes import Style, with_settings
from tokcensus.profiles.recorder.recipe_probes import NAMED, PIECES_BY_TYPE, TEXT_SETTINGS

# Every class passes these on to the base class, or may.
_COMMON_SWITCHES = ("add_prefix_space", "add_bos_token", "add_eos_token", "legacy")
_BOOLEANS: list[object] = [True, False]
_ROLES = {piece: f"${key}" for key, piece in NAMED.items()}
_TAGS = {"<special>": True, "<plain>": False}
_PYTHON_TEXTS = [*FIXED_TEXTS, *own_token_texts(_TAGS)]

Loading = Callable[[Files, list[str]], Awaitable[Built | None]]
# A few loads, enough to see whether a setting matters.
Glance = Callable[[Files], Awaitable[list[Built | None]]]
Making = Callable[[Files], Awaitable[Recipe | None]]


class RecipeRecorder:
    def __init__(self, load: Loading, recipes: dict[str, Recipe]) -> None:
        """`recipes` gains each recipe that is found, under its key."""
        self._load, self._recipes = load, recipes
        self._named = NAMED

    async def from_json(self, kind: str) -> Recipes | None:
        shapes = recipe_probes.json_shapes(kind)
        given = {name: files[names.TOKENIZER_JSON] for name, files in shapes.items()}

        async def glance(settings: Files) -> list[Built | None]:
            built = [await self._build(shapes[name], settings) for name in ("bare", "on")]
            return built if any(built) else [await self._build(shapes["odd"], settings)]

        async def make(settings: Files) -> Recipe | None:
            built = {name: await self._build(files, settings) for name, files in shapes.items()}
            return _json_recipe(given, {name: found for name, found in built.items() if found}, settings)

        return await self._in_a_way_that_loads(glance, make, ())

    async def from_own_files(self, files: tuple[str, ...], style: Style) -> Recipes | None:
        has_model = any(map(names.is_sentencepiece, files))

        async def build(settings: Files, has_charsmap: bool) -> Built | None:
            return await self._build(recipe_probes.own_files(files, style, settings, has_charsmap), settings)

        async def glance(settings: Files) -> list[Built | None]:
            return [await build(settings, False)]

        async def make(settings: Files) -> Recipe | None:
            plain = await build(settings, False)
            if plain is None or plain.model is None:
                return Recipe(python_ids=digest(plain.python_ids)[:8]) if plain else None
            return _built_recipe(plain, (has_model and await build(settings, True)) or plain, settings)

        return await self._in_a_way_that_loads(glance, make, SENTENCEPIECE_SWITCHES if has_model else ())

    async def _build(self, files: Files, settings: Files) -> Built | None:
        chosen = {name: value for name, value in settings.items() if name not in SENTENCEPIECE_SWITCHES}
        tags = {str(5000 + n): token_object(tag, flag) for n, (tag, flag) in enumerate(_TAGS.items())}
        named = self._named if files else {}  # a class with no files has no pieces to name
        folder = with_settings(files, **named, **chosen, added_tokens_decoder=tags)
        return await self._load(folder, [probe.text for probe in _PYTHON_TEXTS])

    async def _in_a_way_that_loads(
        self, glance: Glance, make: Making, of_file: tuple[str, ...]
    ) -> Recipes | None:
        """Some classes read a file only under their own names for the special tokens."""
        for named in (NAMED, {}):
            self._named = named
            if recipes := await self._all_choices(glance, make, of_file):
                return recipes
        return None

    async def _all_choices(self, glance: Glance, make: Making, of_file: tuple[str, ...]) -> Recipes | None:
        """Tries each setting by itself, then every combination of those that made a difference."""
        usual = await glance({})
        if (first := next(filter(None, usual), None)) is None:
            return None
        candidates = dict.fromkeys((*_COMMON_SWITCHES, *first.switches, *of_file), _BOOLEANS)
        candidates |= {name: [TEXT_SETTINGS[name]] for name in first.settings if name in TEXT_SETTINGS}
        switches, distinct = {}, {}
        for name, values in sorted(candidates.items()):
            seen = {value: await glance({name: value}) for value in values}
            if all(built == usual for built in seen.values()):
                continue
            if values is _BOOLEANS and name not in of_file:
                seen[None] = await glance({name: None})
            changed = {value: built for value, built in seen.items() if built != usual}
            alike = {
                value: next(v for v in changed if changed[v] == built) for value, built in changed.items()
            }
            switches[name] = {state(value): state(like) for value, like in alike.items()}
            distinct[name] = [
                {name: value} for value, like in alike.items() if value == like and any(seen[value])
            ]
        choices = {}
        for combination in product(*([{}, *settings] for settings in distinct.values())):
            chosen = {name: value for setting in combination for name, value in setting.items()}
            if recipe := await make(chosen):
                key = choices[choice_key({name: state(v) for name, v in chosen.items()})] = digest(recipe)[:8]
                self._recipes[key] = recipe
        return Recipes(switches=switches, choices=choices)


def _built_recipe(plain: Built, tabled: Built, settings: Files) -> Recipe:
    return Recipe(
        normalizer=_built_part(plain.normalizer, tabled.normalizer),
        pre_tokenizer=PartRecipe(built=plain.pre_tokenizer),
        model=_model(plain),
        merges_by_score=plain.first_merge == recipe_probes.BEST_MERGE,
        frame=_frame(plain, settings),
        token_flags=_token_flags(plain),
        added_pieces=tuple(name for name, piece in PIECES_BY_TYPE.items() if piece in plain.flags),
    )


def _json_recipe(given: dict[str, Files], built: dict[str, Built], settings: Files) -> Recipe | None:
    if (odd := built.get("odd")) is None or odd.model is None:
        return None
    normalizer, pre_tokenizer = (_part(name, given, built) for name in ("normalizer", "pre_tokenizer"))
    if normalizer is None or pre_tokenizer is None:
        return None
    model = _model(odd)
    keeps_post_processor = odd.frame == recipe_probes.ODD_FRAME.replace("$A", TEXT).split()
    framed = built.get("bare") or built.get("off") if keeps_post_processor else odd
    return Recipe(
        normalizer=normalizer,
        pre_tokenizer=pre_tokenizer,
        model=None if OWN_UNKNOWN in model.values() else model,
        keeps_post_processor=keeps_post_processor,
        frame=_frame(framed, settings) if framed else None,
        token_flags=_token_flags(odd),
    )


def _part(name: str, given: dict[str, Files], built: dict[str, Built]) -> PartRecipe | None:
    """None if the class edits the file's part in a way that a recipe cannot hold."""
    made = {shape: getattr(found, name) for shape, found in built.items()}
    if made["odd"] != given["odd"][name]:
        others = [part for shape, part in made.items() if shape != "odd"]
        is_own = others and all(part == others[0] for part in others)
        return _built_part(others[0], made["odd"]) if is_own else None
    on, off = made.get("on") or {}, made.get("off") or {}
    forced = {key: value for key, value in on.items() if key != "type" and off.get(key, not value) == value}
    return PartRecipe(is_kept=True, overrides={on["type"]: forced} if forced else {}, built=made.get("bare"))


def _built_part(plain: object, tabled: object) -> PartRecipe:
    return PartRecipe(
        built=plain, built_with_charsmap=None if tabled == plain else with_charsmap(tabled, CHARSMAP)
    )


def _model(built: Built) -> dict[str, Any]:
    model = dict(built.model or {})
    if model.get("unk_id") is not None and built.unknown_piece in _ROLES:
        model["unk_id"] = _ROLES[built.unknown_piece]
    elif (
        built.unknown_piece == recipe_probes.OWN_UNKNOWN_PIECE
        or model.get("unk_id") == recipe_probes.OWN_UNKNOWN_ID
    ):
        model["unk_id" if "unk_id" in model else "unk_token"] = OWN_UNKNOWN
    elif model.get("unk_token") in _ROLES:
        model["unk_token"] = _ROLES[model["unk_token"]]
    return model


def _frame(built: Built, settings: Files) -> tuple[str, ...] | None:
    """None if an id was worked out from a setting, or is that of the unknown token for want of a piece."""
    texts = {value: f"${name}" for name, value in settings.items() if name in TEXT_SETTINGS}
    if built.frame is None or texts.keys() - set(built.frame):
        return None
    unknown = (None, NAMED["unk_token"], recipe_probes.OWN_UNKNOWN_PIECE)
    if any(token in unknown for token in built.frame):
        return None
    return tuple((_ROLES | texts).get(str(token), str(token)) for token in built.frame)


def _token_flags(built: Built) -> dict[str, tuple[str, ...]]:
    flags = {key: tuple(built.flags.get(piece, ())) for key, piece in NAMED.items()}
    return {key: names_on for key, names_on in flags.items() if names_on not in ((), ("special",))}
