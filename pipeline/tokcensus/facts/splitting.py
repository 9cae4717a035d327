"""How a tokenizer normalizes and pre-tokenizes text, going by its files and the profile of its class."""

from dataclasses import dataclass

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_bool, as_object
from tokcensus.parse.normalizing import Normalize, normalizer
from tokcensus.parse.steps import adds_prefix_space, charsmap_in, step_names, steps_of
from tokcensus.profiles.predicted_loads import PredictedLoads
from tokcensus.profiles.profile import OwnSteps, TokenizerClass

SPACE_MARKS = "Ġ▁"
_DROP_SPACES = frozenset({"WhitespaceSplit", "Whitespace", "BertPreTokenizer"})


@dataclass(frozen=True)
class Splitting:
    normalize: Normalize
    # False for a pure-Python class, which may lowercase in its own code.
    knows_case_folding: bool = True
    # False if the class may change white space in ways that `normalize` does not show.
    knows_white_space: bool = True
    # What do_lower_case or a BertNormalizer says, whether or not that has any effect.
    declared_folding: bool | None = None
    # The text after an added token starts a new word, so decoding puts a space there.
    adds_space_after_tokens: bool = False
    # The ids tell "a b" from "a  b" and "a\nb".
    keeps_white_space: bool = False
    # The pre-tokenizer throws white space away, whatever the added tokens say.
    drops_spaces: bool = False
    is_byte_level: bool = False
    is_word_piece: bool = False
    # A step writes Ġ or ▁ for a space. A pure-Python class is assumed to.
    marks_spaces: bool = True

    @property
    def folds_case(self) -> bool:
        return "a" in self.normalize("A")

    @property
    def strips_accents(self) -> bool:
        return self.normalize("é").endswith("e")


def find_splitting(predicted: PredictedLoads) -> Splitting | None:
    """None if the config or the vocabulary was not read, or the normalizer cannot be built."""
    parsed, traits = predicted.parsed, predicted.loader.traits
    reads_json = names.TOKENIZER_JSON in predicted.loader.source.files
    parts = parsed.tokenizer_json.parts if reads_json and parsed.tokenizer_json else None
    if not (parsed.is_config_known and (parts if reads_json else predicted.layout.base)):
        return None
    if parts and (traits.keeps_steps or traits.own_steps is None):
        return _from_tokenizer_json(predicted, parts)
    if traits.own_steps:
        return _from_class(predicted, traits.own_steps, parts or {})
    return _pure_python(predicted)


def _from_tokenizer_json(predicted: PredictedLoads, parts: JsonObject) -> Splitting | None:
    config, traits = predicted.parsed.config.values, predicted.loader.traits
    normalizing, pre_tokenizing = (
        _with_config(parts[part], config, traits) for part in ("normalizer", "pre_tokenizer")
    )
    if (normalize := normalizer(normalizing)) is None:
        return None
    declared = as_bool(config.get("do_lower_case"))
    for step in steps_of(normalizing):
        if step.get("type") == "BertNormalizer":
            declared = declared or as_bool(step.get("lowercase"))
    pre_tokenizers = step_names(pre_tokenizing)
    drops_spaces = not _DROP_SPACES.isdisjoint(pre_tokenizers)
    model = predicted.parsed.tokenizer_json and predicted.parsed.tokenizer_json.model_type
    marks = {*pre_tokenizers, *normalize("a b")}
    return Splitting(
        normalize,
        declared_folding=declared,
        adds_space_after_tokens=model == "WordPiece" or adds_prefix_space([normalizing, pre_tokenizing]),
        keeps_white_space=model == "BPE" and not drops_spaces and "\n" in normalize("a\nb"),
        drops_spaces=drops_spaces,
        is_byte_level="ByteLevel" in pre_tokenizers,
        is_word_piece=model == "WordPiece",
        marks_spaces=not marks.isdisjoint({"ByteLevel", "Metaspace", *SPACE_MARKS}),
    )


def _with_config(part: object, config: JsonObject, traits: TokenizerClass) -> object:
    """Version 4 writes the config's settings, or their defaults, over those of a saved step."""
    step, own = as_object(part), traits.own_steps or OwnSteps()
    if step.get("type") not in traits.overwritten_steps:
        return part
    if step["type"] == "ByteLevel":
        default = own.adds_prefix_space and "ByteLevel" in own.pre_tokenizers
        return step | {"add_prefix_space": bool(config.get("add_prefix_space", default))}
    lowercase = bool(config.get("do_lower_case", own.lowercases))
    return step | {"lowercase": lowercase, "strip_accents": as_bool(config.get("strip_accents"))}


def _from_class(predicted: PredictedLoads, own: OwnSteps, parts: JsonObject) -> Splitting | None:
    """For a class that builds its own steps. Only their main traits are known."""
    config, loader = predicted.parsed.config.values, predicted.loader
    source, spec = loader.source, loader.sentencepiece_spec
    settings = {key: bool(config[key]) for key in own.settings if config.get(key) is not None}
    settings |= {key: False for key in own.false_if_null if config.get(key, True) is None}
    charsmap = spec.charsmap if spec else charsmap_in(parts.get("normalizer"))
    if (normalize := _class_normalizer(own, settings, charsmap)) is None:
        return None
    is_bert, is_byte_level = "BertPreTokenizer" in own.pre_tokenizers, "ByteLevel" in own.pre_tokenizers
    is_word_piece = source.kind == "WordPiece" or names.VOCAB_TXT in source.files
    is_bpe = source.kind in ("BPE", "bpe") or names.MERGES in source.files
    drops_spaces = not _DROP_SPACES.isdisjoint(own.pre_tokenizers)
    keeps_white_space = is_bpe and not drops_spaces and "\n" in normalize("a\nb")
    if is_byte_level:
        is_prefixed = settings.get("add_prefix_space", own.adds_prefix_space)
    else:
        is_prefixed = settings.get("legacy", own.adds_prefix_space) and settings.get("add_prefix_space", True)
    if spec and loader.choice.name == loader.profile.generic_class:
        is_prefixed &= spec.switches["add_dummy_prefix"]  # the other classes ignore this option
    declared = as_bool(config.get("do_lower_case"))
    return Splitting(
        normalize,
        knows_white_space=is_bert or is_byte_level or keeps_white_space,
        declared_folding=(declared or "a" in normalize("A")) if is_bert else declared,
        adds_space_after_tokens=is_word_piece or is_prefixed,
        keeps_white_space=keeps_white_space,
        drops_spaces=drops_spaces,
        is_byte_level=is_byte_level,
        is_word_piece=is_word_piece,
        marks_spaces=not is_bert,
    )


def _class_normalizer(own: OwnSteps, settings: dict[str, bool], charsmap: object) -> Normalize | None:
    """A normalizer with the class's traits. BertNormalizer serves for any class, since it has the options."""
    is_bert = "BertPreTokenizer" in own.pre_tokenizers
    lowercase = settings.get("do_lower_case", own.lowercases)
    keeps_accents = settings.get("keep_accents", not (lowercase if is_bert else own.strips_accents))
    options = {"lowercase": lowercase, "strip_accents": settings.get("strip_accents", not keeps_accents)}
    steps: list[JsonObject] = [
        {"type": "BertNormalizer", "clean_text": is_bert, "handle_chinese_chars": is_bert, **options}
    ]
    if charsmap:
        steps.append({"type": "Precompiled", "precompiled_charsmap": charsmap})
    if own.replaces_newlines:
        steps.append({"type": "Replace", "pattern": {"Regex": r"\s"}, "content": " "})
    if own.strips_end:
        steps.append({"type": "Strip", "strip_left": False, "strip_right": True})
    return normalizer(steps)


def _pure_python(predicted: PredictedLoads) -> Splitting:
    """Here do_lower_case may mean anything: Wav2Vec2's turns text to capitals."""
    base, spec = predicted.layout.base, predicted.loader.sentencepiece_spec
    is_byte_level = names.MERGES in predicted.loader.source.files and base is not None and "Ġ" in base.ids
    return Splitting(
        str,
        knows_case_folding=False,
        knows_white_space=is_byte_level,
        adds_space_after_tokens=spec is not None and spec.switches["add_dummy_prefix"],
        keeps_white_space=is_byte_level,
        is_byte_level=is_byte_level,
    )
