"""The edits that change ids, decoded text or generation on purpose, or that rest on a guess."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_list, as_object
from tokcensus.fix.edits import GENERIC_CLASS, Files, content_of, document, with_document, with_values
from tokcensus.fix.safe_edits import EvidenceEdit, set_expected_number
from tokcensus.parse.settings import OLD_LIST
from tokcensus.parse.steps import PARTS, SEQUENCE_KEYS, steps_of
from tokcensus.parse.values import Evidence, as_name, sentinel_name
from tokcensus.profiles.predicted_loads import CLASS_OF_FILE

# The edits for these findings change only the model's configs.
GENERATION_CODES = ("EOS_NOT_A_STOP_ID", "SPECIAL_ID_DIFFERS", "START_ID_NOT_IN_GENERATION")
# Its edit is safe where the model has rows for just those tokens, although it changes ids.
RESTORES_TOKENS = "TOKENS_ONLY_IN_ADDED_TOKENS"
_DECODERS: dict[str, JsonObject] = {
    "ByteLevel": {"add_prefix_space": True, "trim_offsets": True, "use_regex": True},
    "Metaspace": {"replacement": "▁", "prepend_scheme": "always", "split": True},
    "WordPiece": {"prefix": "##", "cleanup": True},
}
_BYT5_CORE = ("<pad>", "</s>", "<unk>")
_BYT5_FIRST_SENTINEL = 259
_BYT5_SENTINELS = 125


def _in_pipeline(change: Callable[[JsonObject, list[Evidence]], None]) -> EvidenceEdit:
    def edit(files: Files, evidence: list[Evidence]) -> Files:
        if names.TOKENIZER_JSON not in files:
            return files
        change(pipeline := document(files, names.TOKENIZER_JSON), evidence)
        return with_document(files, names.TOKENIZER_JSON, pipeline)

    return edit


def _add_stop_id(files: Files, evidence: list[Evidence]) -> Files:
    [seen] = evidence
    stops = [*json.loads(str(seen.found)), int(str(seen.expected))]
    return with_values(files, {"eos_token_id": stops}, str(seen.file))


def _name_own_tokens(files: Files, evidence: list[Evidence]) -> Files:
    own = {str(seen.key): seen.expected for seen in evidence}
    in_map = {key: own[key] for key in own if key in document(files, names.SPECIAL_TOKENS_MAP)}
    return with_values(with_values(files, own), in_map, names.SPECIAL_TOKENS_MAP)


def _guess_class(files: Files, _: list[Evidence]) -> Files:
    known = {names.TOKENIZER_JSON: GENERIC_CLASS} | CLASS_OF_FILE
    guess = next((known[name] for name in known if name in files), None)
    return with_values(files, {"tokenizer_class": guess}) if guess else files


def _set_normalizing(
    setting: str, flag: str, step_type: str, is_on: bool, files: Files, evidence: list[Evidence]
) -> Files:
    """BERT's classes go by the setting, and any other class by the steps of tokenizer.json."""

    def change(pipeline: JsonObject, _: list[Evidence]) -> None:
        steps = steps_of(pipeline.get("normalizer"))
        bert_steps = [step for step in steps if step.get("type") == "BertNormalizer"]
        for step in bert_steps:
            step[flag] = is_on
        if not is_on:
            pipeline["normalizer"] = _without_step(pipeline.get("normalizer"), step_type)
        elif not bert_steps:
            pipeline["normalizer"] = {"type": "Sequence", "normalizers": [*steps[:1], {"type": step_type}]}

    if evidence[0].file == names.TOKENIZER_CONFIG or setting in document(files):
        files = with_values(files, {setting: is_on})
    return _in_pipeline(change)(files, evidence)


def _without_step(part: Any, step_type: str) -> Any:
    step = as_object(part)
    if step.get("type") == step_type:
        return None
    for key in step.keys() & set(SEQUENCE_KEYS):
        step[key] = list(filter(None, (_without_step(inner, step_type) for inner in as_list(step[key]))))
    return part


def _as_regex(pipeline: JsonObject, evidence: list[Evidence]) -> None:
    patterns = {seen.found for seen in evidence}
    for step in steps_of([pipeline.get(part) for part in PARTS]):
        if as_name(text := as_object(step.get("pattern")).get("String")) in patterns:
            step["pattern"] = {"Regex": text}


def _correct_template(pipeline: JsonObject, evidence: list[Evidence]) -> None:
    ids = {seen.key: int(str(seen.expected)) for seen in evidence}
    for step in steps_of(pipeline.get("post_processor")):
        for entry in map(as_object, as_object(step.get("special_tokens")).values()):
            pairs = zip(as_list(entry.get("tokens")), as_list(entry.get("ids")), strict=False)
            entry["ids"] = [ids.get(token, token_id) for token, token_id in pairs]
        for pair in (as_list(step.get(key)) for key in ("cls", "sep")):
            if len(pair) == 2:
                pair[1] = ids.get(pair[0], pair[1])


def _set_decoder(pipeline: JsonObject, evidence: list[Evidence]) -> None:
    kind = str(evidence[0].expected)
    pipeline["decoder"] = {"type": kind} | _DECODERS[kind]


def _fall_back_to_bytes(pipeline: JsonObject, _: list[Evidence]) -> None:
    as_object(pipeline.get("model"))["byte_fallback"] = True
    decoders = [step for step in steps_of(pipeline.get("decoder")) if step.get("type") != "Sequence"]
    if all(step.get("type") != "ByteFallback" for step in decoders):
        pipeline["decoder"] = {"type": "Sequence", "decoders": [{"type": "ByteFallback"}, *decoders]}


def _stop_stripping(files: Files, evidence: list[Evidence]) -> Files:
    tokens = {seen.key for seen in evidence}

    def walk(value: Any) -> None:
        if as_name(as_object(value).get("content")) in tokens:
            value.update({flag: False for flag in ("lstrip", "rstrip") if flag in value})
        for inner in [*as_object(value).values(), *as_list(value)]:
            walk(inner)

    for name in (names.TOKENIZER_CONFIG, names.SPECIAL_TOKENS_MAP, names.TOKENIZER_JSON):
        values = document(files, name)
        walk(values.get("added_tokens") if name == names.TOKENIZER_JSON else values)
        files = with_document(files, name, values)
    return files


def _entry(content: str, is_special: bool) -> JsonObject:
    flags = {"lstrip": False, "normalized": not is_special, "rstrip": False, "single_word": False}
    return {"content": content, **flags, "special": is_special}


def _list_dropped_tokens(files: Files, _: list[Evidence]) -> Files:
    decoder = as_object(document(files).get("added_tokens_decoder"))
    listed = [as_object(entry).get("content") for entry in decoder.values()]
    numbered = sorted((number, token) for token, number in document(files, names.ADDED_TOKENS).items())
    new = {
        str(n): _entry(token, False) for n, token in numbered if token not in listed and str(n) not in decoder
    }
    return with_values(files, {"added_tokens_decoder": decoder | new})


def _number_byt5_tokens(files: Files, _: list[Evidence]) -> Files:
    """As releases before 4.34 did: the sentinels come first, and the added tokens keep their ids."""
    values = document(files)
    sentinels = list(map(sentinel_name, range(values.get("extra_ids", _BYT5_SENTINELS))))
    lists = (as_list(document(files, name).get(OLD_LIST)) for name in names.SETTINGS_FILES[:2])
    listed = [content_of(entry) for entries in lists for entry in entries]
    special = dict(enumerate(_BYT5_CORE)) | dict(enumerate(sentinels, _BYT5_FIRST_SENTINEL))
    entries = {number: _entry(token, True) for number, token in special.items()}
    entries |= {n: _entry(token, token in listed) for token, n in document(files, names.ADDED_TOKENS).items()}
    return with_values(files, {"added_tokens_decoder": {str(n): entries[n] for n in sorted(entries)}})


UNSAFE_EDITS: dict[str, tuple[str, EvidenceEdit]] = {
    "ACCENTS_STRIPPED": (
        "Keep accents",
        partial(_set_normalizing, "strip_accents", "strip_accents", "StripAccents", False),
    ),
    "ADDED_TOKEN_STRIPS_SPACES": ("Keep the white space beside added tokens", _stop_stripping),
    "BYT5_OLD_ADDED": ("Number the tokens as releases before 4.34 did", _number_byt5_tokens),
    "BYTE_FALLBACK_DROPPED": ("Spell unknown characters in bytes", _in_pipeline(_fall_back_to_bytes)),
    "CASED_VOCABULARY_FOLDED": (
        "Keep capitals",
        partial(_set_normalizing, "do_lower_case", "lowercase", "Lowercase", False),
    ),
    "DECODER_MISMATCH": ("Use the decoder that undoes the pre-tokenizer", _in_pipeline(_set_decoder)),
    "EOS_NOT_A_STOP_ID": ("Stop generation at eos_token too", _add_stop_id),
    "EXTRA_IDS_DIFFER": ("Set extra_ids to the number of sentinels in the vocabulary", set_expected_number),
    "MAX_LENGTH_BEYOND_POSITIONS": ("Set model_max_length to what the model takes", set_expected_number),
    "NO_CLASS": ("Name the class that usually saves such files", _guess_class),
    "REGEX_AS_STRING": ("Match the pattern as a regex", _in_pipeline(_as_regex)),
    "SENTINELS_ALIAS_WORDS": ("Set extra_ids to the number of sentinels listed", set_expected_number),
    "SENTINELS_INVENTED": ("Set extra_ids to the number of sentinels in the vocabulary", set_expected_number),
    "SPECIAL_ID_DIFFERS": ("Give the model the tokenizer's special ids", set_expected_number),
    "SPECIAL_TOKEN_MISNAMED": ("Name the vocabulary's own special tokens", _name_own_tokens),
    "STALE_TEMPLATE_ID": ("Give the post-processor the vocabulary's ids", _in_pipeline(_correct_template)),
    "START_ID_NOT_IN_GENERATION": ("Start generation from the task token", set_expected_number),
    RESTORES_TOKENS: ("Add the tokens that only added_tokens.json has", _list_dropped_tokens),
    "UNCASED_VOCABULARY_NOT_FOLDED": (
        "Turn text to lower case",
        partial(_set_normalizing, "do_lower_case", "lowercase", "Lowercase", True),
    ),
}
