"""What a tokenizer does to a text before its model sees it, as far as the files and its class tell."""

from dataclasses import dataclass

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_bool
from tokcensus.parse.normalizing import Normalize, normalizer
from tokcensus.parse.steps import step_names, steps_of
from tokcensus.profiles.pipelines.building import recipe_and_steps
from tokcensus.profiles.predicted_loads import PredictedLoads

SPACE_MARKS = "Ġ▁"


@dataclass(frozen=True)
class Splitting:
    normalize: Normalize
    # False for a class that prepares the text in code of its own.
    is_normalizer_whole: bool = True
    # What do_lower_case or a BertNormalizer says, whether or not that has any effect.
    declared_folding: bool | None = None
    # The text after an added token is marked as a new word.
    starts_words_anew: bool = False
    # The ids tell "a b" from "a  b" and "a\nb".
    keeps_white_space: bool = False
    # The pre-tokenizer throws white space away, whatever the added tokens say.
    drops_spaces: bool = False
    decodes_bytes: bool = False
    has_word_pieces: bool = False
    # A step writes Ġ or ▁ for a space, as a class's own code is taken to.
    marks_spaces: bool = True

    @property
    def folds_case(self) -> bool:
        return "a" in self.normalize("A")

    @property
    def strips_accents(self) -> bool:
        return self.normalize("é").endswith("e")


def find_splitting(loaded: PredictedLoads) -> Splitting | None:
    """None if it cannot be told."""
    parsed, files = loaded.parsed, loaded.loader.source.files
    json_file = parsed.tokenizer_json if names.TOKENIZER_JSON in files else None
    is_read = json_file and json_file.parts if names.TOKENIZER_JSON in files else loaded.layout.base
    if not (parsed.is_config_known and is_read):
        return None
    declared = as_bool(parsed.config.values.get("do_lower_case"))
    model_type = json_file.model_type if json_file else None
    if found := recipe_and_steps(parsed, loaded.loader):
        recipe, steps = found
        return _from_steps(steps, (recipe.model or {}).get("type", model_type), declared)
    if json_file and json_file.parts:
        return _from_steps(json_file.parts, model_type, declared)
    return _in_own_code(loaded)


def _from_steps(parts: JsonObject, model_type: str | None, declared: bool | None) -> Splitting | None:
    if (normalize := normalizer(parts["normalizer"])) is None:
        return None
    for step in steps_of(parts["normalizer"]):
        if step.get("type") == "BertNormalizer":
            declared = declared or as_bool(step.get("lowercase"))
    splitters = step_names(parts["pre_tokenizer"])
    drops_spaces = not {"WhitespaceSplit", "Whitespace", "BertPreTokenizer"}.isdisjoint(splitters)
    has_word_pieces = model_type == "WordPiece"
    steps = steps_of([parts["normalizer"], parts["pre_tokenizer"]])
    return Splitting(
        normalize,
        declared_folding=declared,
        starts_words_anew=has_word_pieces or any(map(_adds_space, steps)),
        keeps_white_space=not drops_spaces and "\n" in normalize("a\nb") and model_type == "BPE",
        drops_spaces=drops_spaces,
        decodes_bytes="ByteLevel" in splitters,
        has_word_pieces=has_word_pieces,
        marks_spaces=not {"ByteLevel", "Metaspace", *SPACE_MARKS}.isdisjoint([*splitters, *normalize("a b")]),
    )


def _in_own_code(loaded: PredictedLoads) -> Splitting:
    """For a pure-Python class, where do_lower_case may mean anything: Wav2Vec2's turns text to capitals."""
    files, base = loaded.loader.source.files, loaded.layout.base
    specs = [held.spec for name, held in loaded.parsed.sentencepieces.items() if name in files and held.spec]
    is_byte_level = names.MERGES in files and base is not None and "Ġ" in base.ids
    return Splitting(
        str,
        is_normalizer_whole=False,
        starts_words_anew=any(spec.switches["add_dummy_prefix"] for spec in specs),
        keeps_white_space=is_byte_level,
        decodes_bytes=is_byte_level,
    )


def _adds_space(step: JsonObject) -> bool:
    if step.get("type") == "Prepend":
        return step.get("prepend") == "▁"
    if step.get("type") == "Metaspace":
        return step.get("prepend_scheme", "always") == "always" and step.get("add_prefix_space") is not False
    return step.get("type") == "ByteLevel" and step.get("add_prefix_space") is True
