"""Follows a profile's recipe to the pipeline that a release builds from a folder."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_object, as_text
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.steps import charsmap_in, with_charsmap
from tokcensus.parse.values import Token
from tokcensus.parse.vocabulary import SentencePieceSpec, Vocabulary
from tokcensus.profiles.id_replay import Layout, as_written, lay_out
from tokcensus.profiles.loader import Loader
from tokcensus.profiles.pipelines.added import added_with_flags, named_tokens
from tokcensus.profiles.pipelines.frames import TEXT_PIECE, Piece, saved_frame
from tokcensus.profiles.recipes import OWN_UNKNOWN, TEXT, PartRecipe, Recipe, choice_key, state

# As tokenizer.json or merges.txt holds them, or how they are made up from the pieces.
Merges = bytes | list[str] | Literal["by id", "by score"]


class NotToldError(Exception):
    """No prediction can be made. The message says why."""


class NeedsVocabularyError(NotToldError):
    def __init__(self) -> None:
        super().__init__("the vocabulary was not read")


@dataclass(frozen=True)
class Model:
    settings: JsonObject
    # None if only the ends of tokenizer.json were read.
    vocabulary: Vocabulary | None
    merges: Merges | None = None


@dataclass(frozen=True)
class Pipeline:
    """The parts that decide the ids. The steps are as tokenizer.json would write them."""

    model: Model
    added: dict[str, Token]
    normalizer: Any = None
    pre_tokenizer: Any = None
    frame: tuple[Piece, ...] = (TEXT_PIECE,)
    splits_special_tokens: bool = False
    # All that is known of how a pure-Python class splits text.
    python_ids: str | None = None


def build(parsed: ParsedFolder, loader: Loader) -> Pipeline:
    require_working(loader)
    json_file = parsed.tokenizer_json if names.TOKENIZER_JSON in loader.source.files else None
    if names.TOKENIZER_JSON in loader.source.files and (json_file is None or json_file.parts is None):
        raise NeedsVocabularyError
    spec = next((held.spec for n, held in parsed.sentencepieces.items() if n in loader.source.files), None)
    recipe = _recipe(parsed, loader, spec)
    layout = lay_out(parsed, loader) or as_written(parsed, loader)
    added = added_with_flags(parsed, loader, recipe, layout, spec)
    if recipe.python_ids:
        return Pipeline(Model({}, layout.base), added, python_ids=recipe.python_ids)

    parts = as_object(json_file.parts if json_file else None)
    charsmap = spec.charsmap if spec else charsmap_in(parts.get("normalizer"))
    is_frame_kept = recipe.keeps_post_processor and parts.get("post_processor")
    return Pipeline(
        _model(parsed, loader, recipe, layout.base, spec),
        added,
        _part(recipe.normalizer, parts.get("normalizer"), charsmap),
        _part(recipe.pre_tokenizer, parts.get("pre_tokenizer"), charsmap),
        _kept_frame(parts) if is_frame_kept else _built_frame(parsed, loader, recipe, layout, added),
        bool(parsed.config.values.get("split_special_tokens")),
    )


def require_working(loader: Loader) -> None:
    if loader.choice.doubt or loader.source.outcome != "works":
        raise NotToldError(f"it is not known to work under {loader.profile.release}")


def as_saved(parsed: ParsedFolder, loader: Loader, built: Pipeline) -> Pipeline:
    """What the class would be with the steps and the model of the tokenizer.json that it reads."""
    parts = as_object(parsed.tokenizer_json and parsed.tokenizer_json.parts)
    return replace(
        built,
        model=_model(parsed, loader, Recipe(), built.model.vocabulary, None),
        normalizer=parts["normalizer"],
        pre_tokenizer=parts["pre_tokenizer"],
    )


def _recipe(parsed: ParsedFolder, loader: Loader, spec: SentencePieceSpec | None) -> Recipe:
    reads_json = names.TOKENIZER_JSON in loader.source.files
    if recipes := loader.traits.json_recipes if reads_json else loader.traits.own_recipes:
        values = parsed.config.values | (spec.switches if spec else {})
        states = {name: state(values[name]) for name in recipes.switches.keys() & values.keys()}
        chosen = {
            name: alike for name, value in states.items() if (alike := recipes.switches[name].get(value))
        }
        if key := recipes.choices.get(choice_key(chosen)):
            return loader.profile.recipes[key]
    raise _not_profiled(loader)


def _not_profiled(loader: Loader) -> NotToldError:
    return NotToldError(
        f"the profile of {loader.profile.release} lacks what {loader.choice.name} builds from these files"
    )


def _part(recipe: PartRecipe, in_file: object, charsmap: object) -> object:
    if recipe.is_kept and (step := as_object(in_file)):
        return step | recipe.overrides.get(str(step.get("type")), {})
    if charsmap and recipe.built_with_charsmap:
        return with_charsmap(recipe.built_with_charsmap, charsmap)
    return recipe.built


def _model(
    parsed: ParsedFolder,
    loader: Loader,
    recipe: Recipe,
    base: Vocabulary | None,
    spec: SentencePieceSpec | None,
) -> Model:
    json_file = parsed.tokenizer_json if names.TOKENIZER_JSON in loader.source.files else None
    if json_file and recipe.model is None:
        settings = json_file.model_settings | {"type": json_file.model_type}
    else:
        settings = dict(recipe.model or {})
        for key in settings.keys() & {"unk_id", "unk_token"}:
            if str(settings[key]).startswith("$"):
                settings[key] = _unknown(key, str(settings[key]), named_tokens(parsed, loader), base, spec)
    merges: Merges | None = None
    if settings.get("type") == "BPE":
        made_up: Merges = "by score" if recipe.merges_by_score else "by id"
        merges = json_file.merges if json_file else made_up if spec else parsed.merge_lines
    # A setting that is off acts as one that is absent. An unknown token of id 0 is not off.
    return Model({k: v for k, v in settings.items() if v or type(v) is int}, base, merges)


def _unknown(
    key: str, role: str, named: dict[str, Token], base: Vocabulary | None, spec: SentencePieceSpec | None
) -> int | str | None:
    if role == OWN_UNKNOWN and spec:
        return spec.unk_id if key == "unk_id" else spec.unk_piece
    content = token.content if (token := named.get(role[1:])) else None
    if key == "unk_token":
        return content
    if base is None:
        raise NeedsVocabularyError
    if content not in base.ids:
        raise NotToldError("its unknown token is not in the vocabulary")
    return base.ids[content]


def _kept_frame(parts: JsonObject) -> tuple[Piece, ...]:
    if (frame := saved_frame(parts["post_processor"])) is None:
        raise NotToldError("its post-processor does not run")
    return frame


def _built_frame(
    parsed: ParsedFolder, loader: Loader, recipe: Recipe, layout: Layout, added: dict[str, Token]
) -> tuple[Piece, ...]:
    if recipe.frame is None:
        raise _not_profiled(loader)
    named, frame = named_tokens(parsed, loader), []
    for entry in recipe.frame:
        content: str | None = entry
        if entry.startswith("$"):
            content = (
                named[entry[1:]].content
                if entry[1:] in named
                else as_text(parsed.config.values.get(entry[1:]))
            )
        if entry == TEXT:
            frame.append(TEXT_PIECE)
        elif content in added:
            frame.append(Piece(content, added[content].id))
        elif content is not None and layout.base is None:
            raise NeedsVocabularyError
        elif content is None or layout.base is None or content not in layout.base.ids:
            raise NotToldError(f"{loader.choice.name} frames each text with a token that the files lack")
        else:
            frame.append(Piece(content, layout.base.ids[content]))
    return tuple(frame)


def recipe_and_steps(parsed: ParsedFolder, loader: Loader) -> tuple[Recipe, JsonObject] | None:
    """With the normalizer and pre-tokenizer that it gives. None where the profile has no pipeline."""
    json_file = parsed.tokenizer_json if names.TOKENIZER_JSON in loader.source.files else None
    spec = next((held.spec for n, held in parsed.sentencepieces.items() if n in loader.source.files), None)
    try:
        recipe = _recipe(parsed, loader, spec)
    except NotToldError:
        return None
    parts = as_object(json_file.parts if json_file else None)
    charsmap = spec.charsmap if spec else charsmap_in(parts.get("normalizer"))
    steps = {
        key: _part(getattr(recipe, key), parts.get(key), charsmap) for key in ("normalizer", "pre_tokenizer")
    }
    return None if recipe.python_ids else (recipe, steps)
