"""What a tokenizer does to a text before its model sees it, as far as the files and its class tell."""

from dataclasses import dataclass

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_bool
from tokcensus.load.loaded import Loaded
from tokcensus.parse.normalizing import Normalize, normalizer
from tokcensus.parse.steps import step_names, steps_of
from tokcensus.parse.vocabulary import SentencePieceSpec
from tokcensus.releases.fields import fields

_ONE_SPACE: JsonObject = {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}
_BERT_PARTS: JsonObject = {
    "normalizer": {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True},
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "decoder": None,
}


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

    @property
    def folds_case(self) -> bool:
        return "a" in self.normalize("A")

    @property
    def strips_accents(self) -> bool:
        return self.normalize("é").endswith("e")


def find_splitting(loaded: Loaded) -> Splitting | None:
    """None if it cannot be told."""
    saved, loader = loaded.saved, loaded.loader
    if not saved.is_config_known:
        return None
    declared = as_bool(saved.config.values.get("do_lower_case"))
    default = fields(loader.profile.release).lower_case_defaults.get(loader.choice.name or "")
    setting = default if default is None or declared is None else declared
    # BERT's classes put these in place of the file's values.
    imposed = {"lowercase": setting, "strip_accents": as_bool(saved.config.values.get("strip_accents"))}
    files = loader.source.files
    if names.TOKENIZER_JSON in files:
        json_file = saved.tokenizer_json
        if json_file is None or json_file.parts is None:
            return None
        return _from_json(json_file.parts, json_file.model_type, declared, {} if setting is None else imposed)
    if names.VOCAB_TXT in files and setting is not None:
        return _from_json(_BERT_PARTS, "WordPiece", declared, imposed)
    if models := sorted(filter(names.is_sentencepiece, files)):
        model = saved.vocabularies.get(models[0])
        if model is None or model.spec is None:
            return None
        return _from_sentencepiece(model.spec, saved.config.values, declared, folds_case=bool(setting))
    # Here do_lower_case has other meanings: Wav2Vec2's class turns its input to capitals.
    is_byte_level = names.MERGES in files and loaded.layout.base is not None and "Ġ" in loaded.layout.base.ids
    return Splitting(
        str, is_normalizer_whole=False, keeps_white_space=is_byte_level, decodes_bytes=is_byte_level
    )


def _from_json(
    parts: JsonObject, model_type: str | None, declared: bool | None, imposed: JsonObject
) -> Splitting | None:
    normalizers = [step for step in steps_of(parts["normalizer"]) if "normalizers" not in step]
    for place, step in enumerate(normalizers):
        if step.get("type") == "BertNormalizer":
            normalizers[place] = step | imposed
            declared = declared or as_bool(normalizers[place].get("lowercase"))
    if (normalize := normalizer(normalizers)) is None:
        return None
    splitters = step_names(parts["pre_tokenizer"])
    drops_spaces = not {"WhitespaceSplit", "Whitespace", "BertPreTokenizer"}.isdisjoint(splitters)
    return Splitting(
        normalize,
        declared_folding=declared,
        starts_words_anew=model_type == "WordPiece"
        or any(map(_adds_space, steps_of(parts["pre_tokenizer"]))),
        keeps_white_space=not drops_spaces and "\n" in normalize("a\nb") and model_type == "BPE",
        drops_spaces=drops_spaces,
        decodes_bytes="ByteLevel" in step_names(parts["decoder"]),
        has_word_pieces=model_type == "WordPiece",
    )


def _from_sentencepiece(
    spec: SentencePieceSpec, settings: JsonObject, declared: bool | None, *, folds_case: bool
) -> Splitting | None:
    steps: list[JsonObject] = [{"type": "Lowercase"}] if folds_case else []
    if spec.charsmap:
        steps += [{"type": "Precompiled", "precompiled_charsmap": spec.charsmap}, _ONE_SPACE]
    if (normalize := normalizer(steps)) is None:
        return None
    is_prefixed = spec.switches["add_dummy_prefix"] and False not in (
        settings.get("legacy"),
        settings.get("add_prefix_space"),
    )
    return Splitting(normalize, declared_folding=declared, starts_words_anew=is_prefixed)


def _adds_space(step: JsonObject) -> bool:
    if step.get("type") == "Metaspace":
        return step.get("prepend_scheme", "always") == "always" and step.get("add_prefix_space") is not False
    return step.get("type") == "ByteLevel" and step.get("add_prefix_space") is True
