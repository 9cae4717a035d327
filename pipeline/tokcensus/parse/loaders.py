"""Which class AutoTokenizer picks, and what it reads, under transformers 4.57 and 5."""

from dataclasses import dataclass

from tokcensus.files import names
from tokcensus.files.json_text import as_int, as_text
from tokcensus.parse.saved import Saved
from tokcensus.parse.settings import NEW_LIST, OLD_LIST, object_entries
from tokcensus.parse.values import Token, sentinel_name

GENERIC = "TokenizersBackend"
T5, MT5, BYT5 = "T5Tokenizer", "MT5Tokenizer", "ByT5Tokenizer"
XLM_ROBERTA, LLAMA = "XLMRobertaTokenizer", "LlamaTokenizer"
_BYTE_PAIRS = (names.VOCAB_JSON, names.MERGES)

# The classes whose loading is modelled, and the files each is built from without tokenizer.json.
SOURCE_FILES: dict[str, tuple[str, ...]] = {
    T5: (names.SPIECE_MODEL,),
    MT5: (names.SPIECE_MODEL,),
    BYT5: (),
    "UdopTokenizer": (names.SPIECE_MODEL,),
    XLM_ROBERTA: (names.SENTENCEPIECE_BPE_MODEL,),
    LLAMA: (names.TOKENIZER_MODEL,),
    GENERIC: (names.TOKENIZER_MODEL,),
    "RobertaTokenizer": _BYTE_PAIRS,
    "BartTokenizer": _BYTE_PAIRS,
    "GPT2Tokenizer": _BYTE_PAIRS,
    "Qwen2Tokenizer": _BYTE_PAIRS,
    "BertTokenizer": (names.VOCAB_TXT,),
    "DistilBertTokenizer": (names.VOCAB_TXT,),
}
# model_type -> the class that (v4, v5) registers for it.
_REGISTERED: dict[str, tuple[str | None, str | None]] = {
    "t5": (T5, T5),
    "mt5": (MT5, T5),
    "umt5": (T5, GENERIC),
    "longt5": (T5, None),
    "switch_transformers": (T5, T5),
    "pix2struct": (T5, GENERIC),
    "musicgen": (T5, T5),
    "musicgen_melody": (T5, T5),
    "udop": ("UdopTokenizer", "UdopTokenizer"),
    "xlm-roberta": (XLM_ROBERTA, XLM_ROBERTA),
    "roberta": ("RobertaTokenizer", "RobertaTokenizer"),
    "gpt2": ("GPT2Tokenizer", "GPT2Tokenizer"),
    "bert": ("BertTokenizer", "BertTokenizer"),
    "llama": (LLAMA, None),
    "vision-encoder-decoder": (None, None),
    "encoder-decoder": (None, None),
    "donut": (None, None),
}
UNKNOWN_CLASS = "unknown"
_DEFAULT_EXTRA_IDS = {T5: 100, MT5: 100, BYT5: 125}


@dataclass(frozen=True)
class Loader:
    """`tokenizer_class` is None when AutoTokenizer finds none, and UNKNOWN_CLASS when we cannot tell."""

    tokenizer_class: str | None
    # The files that the base vocabulary comes from, whether or not the folder has them.
    vocabulary_files: tuple[str, ...]
    keeps_json_tokens: bool
    extra_ids: int
    # The list that the constructor compares with extra_ids, and the tokens it appends last.
    checked_list: list[Token] | None
    appended: list[str]


def declared_class(saved: Saved) -> str | None:
    return as_text(saved.config.values.get("tokenizer_class")) or saved.model.tokenizer_class


def loader_v4(saved: Saved) -> Loader:
    config, values = saved.config, saved.config.values
    # A class named only in config.json is reached through AutoConfig, which needs a model type.
    reachable = saved.model.model_type or as_text(values.get("tokenizer_class"))
    name = _plain_class(declared_class(saved)) if reachable else None
    name = name or _registered(saved, 0)
    rebuilds = name in (T5, MT5, LLAMA) and values.get("add_prefix_space") is not None
    reads_json = (
        names.TOKENIZER_JSON in saved.present and not rebuilds and values.get("tokenizer_file", 1) is not None
    )

    listed = config.old_list
    if (from_map := saved.legacy_map.old_list) is not None:
        # An object never equals a string, so a name spelled both ways is listed twice.
        as_objects = object_entries(saved.token_map)
        seen = {(token.content, False) for token in listed or []}
        seen -= {(content, False) for content in object_entries(config)}
        fresh = {(token.content, token.content in as_objects): token for token in from_map}
        listed = [*(listed or []), *(token for key, token in fresh.items() if key not in seen)]
    extra_ids = _extra_ids(saved, name)
    return Loader(
        name,
        _files(saved, name, reads_json),
        True,
        extra_ids,
        listed,
        _with_sentinels(name, listed, extra_ids),
    )


def loader_v5(saved: Saved) -> Loader:
    name = _plain_class(declared_class(saved)) or _registered(saved, 1) or GENERIC
    if name == MT5 or _registered(saved, 1) == GENERIC:
        name = GENERIC
    reads_json = names.TOKENIZER_JSON in saved.present
    config, values = saved.config, saved.config.values
    # The config's own list is renamed before the constructor sees it, unless both names are there.
    checked = config.old_list if values.get(NEW_LIST) else None
    if OLD_LIST in saved.legacy_map.values:
        checked = saved.legacy_map.old_list
    files = _files(saved, name, reads_json)
    if files and files[0] in names.SENTENCEPIECE_FILES and files[0] in saved.present:
        checked = None  # replaced by the SentencePiece model's own control pieces

    extra_ids = _extra_ids(saved, name)
    own_list = saved.legacy_map.new_list is not None or config.new_list is not None or OLD_LIST in values
    if own_list:
        appended = [token.content for token in [*config.listed, *(saved.legacy_map.new_list or [])]]
    else:
        appended = _with_sentinels(name, checked, extra_ids)
    return Loader(name, files, name == GENERIC, extra_ids, checked, appended)


def _plain_class(name: str | None) -> str | None:
    return GENERIC if name == "PreTrainedTokenizerFast" else name and name.removesuffix("Fast")


def _registered(saved: Saved, version: int) -> str | None:
    if saved.model.model_type is None:
        is_hidden = saved.is_single or any(
            map(saved.is_damaged, (names.MODEL_CONFIG, names.TOKENIZER_CONFIG))
        )
        return UNKNOWN_CLASS if is_hidden else None
    return _REGISTERED.get(saved.model.model_type, (UNKNOWN_CLASS, UNKNOWN_CLASS))[version]


def _files(saved: Saved, name: str | None, reads_json: bool) -> tuple[str, ...]:
    if reads_json and name != BYT5:
        return (names.TOKENIZER_JSON,)
    own = SOURCE_FILES.get(name or "", ())
    # Without tokenizer.json, both versions take a tokenizer.model in place of the class's own file.
    is_replaced = names.TOKENIZER_MODEL in saved.present and names.TOKENIZER_JSON not in saved.present
    return (names.TOKENIZER_MODEL,) if own and is_replaced else own


def _extra_ids(saved: Saved, name: str | None) -> int:
    if name not in _DEFAULT_EXTRA_IDS or not saved.is_config_known:
        return 0
    return max(as_int(saved.config.values.get("extra_ids", _DEFAULT_EXTRA_IDS[name])) or 0, 0)


def _with_sentinels(name: str | None, listed: list[Token] | None, extra_ids: int) -> list[str]:
    contents = [token.content for token in listed or []]
    if listed is not None and (name == BYT5 or any("<extra_id_" in content for content in contents)):
        return contents
    return contents + [sentinel_name(number) for number in range(extra_ids)]
