"""For each rule: a folder where it fires, a near miss, and the (v4, v5) verdicts on the first."""

import copy

from tests.comparison.change_cases import with_model
from tests.helpers import ADDED, CONFIG, JSON, LFS_POINTER, MAP, MODEL, SPIECE, edited, unset, without
from tests.queries.setup_cases import ALL_HARMS
from tokcensus.demo.builders import byt5, donut, pairs, sentencepiece, sentinels, t5, token_object, words

FOUR = sentinels(4)
PIECES = [f"▁{name}" for name in reversed(FOUR)]
GENERATION = "generation_config.json"


def small(era="mid", **options):
    return t5(era, **{"count": 4} | options)


def renumbered(files, **new_ids):
    decoder = files[CONFIG]["added_tokens_decoder"]
    return edited(
        files, CONFIG, added_tokens_decoder={new_ids.get(f"_{i}", i): token for i, token in decoder.items()}
    )


def byte_pairs(*merges, tokenizer_class="Qwen2Tokenizer"):
    pieces = ["<|endoftext|>", *"abcdefgh", "ab", "cd"]
    return {
        CONFIG: {"tokenizer_class": tokenizer_class},
        "vocab.json": {piece: number for number, piece in enumerate(pieces)},
        "merges.txt": "\n".join(["#version: 0.2", "a b", *merges, "c d", ""]).encode(),
    }


def with_rows(files, rows):
    files = copy.deepcopy(files)
    files[MODEL]["decoder"]["vocab_size"] = rows
    return files


TAGGED = small(added=["<a>", "</a>"])
SLOW_TAGGED = without(small(slow=True, added=["<a>", "</a>"]), ADDED)
BPE = with_model(
    small(), type="BPE", merges=[], vocab={p: i for i, (p, _) in enumerate(small()[JSON]["model"]["vocab"])}
)
GENERIC_BPE = edited(with_model(BPE, unk_token="<unk>"), CONFIG, tokenizer_class="PreTrainedTokenizerFast")
ALBERT = {CONFIG: {"tokenizer_class": "AlbertTokenizer"}}
OBJECT_MAP = edited(
    small("old"), MAP, additional_special_tokens=[without(token_object(s, True), "special") for s in FOUR]
)
OLD_BYT5 = edited(unset(byt5(), "added_tokens_decoder"), CONFIG, extra_ids=125)
WORD_MODEL = {SPIECE: sentencepiece(["<pad>", "</s>", "<unk>", *words()], model_type=3)}
NEW_METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
PROMPTED = donut([*pairs("a"), "<s_task>"], start="<s_task>")
LOADS, ONLY_V4, ONLY_V5, NEITHER = (True, True), (True, False), (False, True), (False, False)

CASES = {
    **{harm.code: (harm.faulty, harm.twin, LOADS) for harm in ALL_HARMS.values()},
    "BAD_MERGES": (byte_pairs("a x"), byte_pairs(), NEITHER),
    "BAD_TOKENIZER_JSON": (with_model(GENERIC_BPE, merges=["a b"]), GENERIC_BPE, NEITHER),
    "MISSING_STEP": (
        edited(GENERIC_BPE, CONFIG, tokenizer_class="BertTokenizer"),
        GENERIC_BPE,
        ONLY_V5,
    ),
    "PAIRED_MERGES": (
        with_model(GENERIC_BPE, vocab=BPE[JSON]["model"]["vocab"] | {"ab": 47}, merges=[["a", "b"]]),
        with_model(GENERIC_BPE, vocab=BPE[JSON]["model"]["vocab"] | {"ab": 47}, merges=["a b"]),
        LOADS,
    ),
    "SPECIAL_TOKEN_NOT_A_PIECE": (
        ALBERT | {SPIECE: sentencepiece(["<pad>", "<unk>", *words()])},
        ALBERT | {SPIECE: sentencepiece(["<pad>", "<unk>", "[CLS]", "[SEP]", *words()])},
        ONLY_V4,
    ),
    "UNKNOWN_CLASS": (
        small(tokenizer_class="HomeMadeTokenizer"),
        small(tokenizer_class="T5TokenizerFast"),
        ONLY_V5,
    ),
    "BAD_TYPE": (small(extra_ids="4"), small("old", eos_token={"content": "</s>"}), NEITHER),
    "BPE_UNDER_T5_CLASS": (BPE, edited(BPE, CONFIG, tokenizer_class="PreTrainedTokenizerFast"), ONLY_V4),
    "BYT5_OLD_ADDED": (OLD_BYT5 | {ADDED: {"<a>": 384}}, OLD_BYT5, LOADS),
    "CLASS_V5_ONLY": (
        small(tokenizer_class="TokenizersBackend"),
        small(tokenizer_class="T5TokenizerFast"),
        ONLY_V5,
    ),
    "COUNT_MISMATCH": (small(extra_ids=6), small(extra_ids=0), ONLY_V5),
    "DONUT_TAGS_NOT_SAVED": (with_rows(donut(), 55), with_rows(donut(), 64), LOADS),
    "EXTRA_IDS_DIFFER": (small(extra_ids=0), small(), LOADS),
    "EXTRA_SPECIAL_LIST": (small("new"), small(extra_special_tokens={}), ONLY_V5),
    "IDS_DISAGREE": (renumbered(TAGGED, _47="48", _48="47"), TAGGED, LOADS),
    "ID_BEYOND_VOCAB": (edited(TAGGED, MODEL, vocab_size=48), edited(TAGGED, MODEL, vocab_size=49), LOADS),
    "ID_GAP": (renumbered(SLOW_TAGGED, _48="60"), SLOW_TAGGED, LOADS),
    "ID_TAKEN": (renumbered(SLOW_TAGGED, _48="9"), small(slow=True, added=[]), LOADS),
    "LIST_WITHOUT_SENTINELS": (small(additional_special_tokens=["a"]), small(count=0), LOADS),
    "MAP_DICT_ENTRIES": (
        unset(OBJECT_MAP, "additional_special_tokens"),
        without(unset(OBJECT_MAP, "additional_special_tokens"), JSON),
        ONLY_V4,
    ),
    "MAX_LENGTH_FLOAT": (small(model_max_length=512.0), small(model_max_length=1e30), LOADS),
    "MAX_LENGTH_NOT_A_NUMBER": (small(model_max_length="512"), small(model_max_length=None), LOADS),
    "NEW_METASPACE": (edited(small(), JSON, pre_tokenizer=NEW_METASPACE), small(), LOADS),
    "NO_CLASS": (
        without(unset(small(slow=True), "tokenizer_class"), MODEL),
        unset(small(slow=True), "tokenizer_class"),
        NEITHER,
    ),
    "NO_VOCABULARY": (without(small(), JSON, SPIECE), byt5(), ONLY_V5),
    "OLD_ADDED_TOKENS": (small(slow=True), small("old", slow=True, added=["<a>"]), LOADS),
    "OVER_LIMIT": (small() | {CONFIG: b'{"a":' * 99 + b"1" + b"}" * 99}, small(a=[[[[1]]]]), (None, None)),
    "PREFIX_SPACE_NO_SPM": (
        without(small(add_prefix_space=False), SPIECE),
        without(small(add_prefix_space=None), SPIECE),
        ONLY_V5,
    ),
    "RESERVED_KEY": (small(add_special_tokens=True), small(padding=True), NEITHER),
    "SENTINELS_ALIAS_WORDS": (small("old", slow=True, extra_ids=0), small("old", slow=True), LOADS),
    "SENTINELS_DOUBLED": (small("old", block=PIECES), small("old", count=0, block=PIECES), LOADS),
    "SENTINELS_INVENTED": (
        without(unset(small("old", extra_ids=9), "additional_special_tokens"), MAP),
        without(unset(small("old", extra_ids=9), "additional_special_tokens"), MAP, JSON),
        LOADS,
    ),
    "SENTINELS_NOT_LAST": (TAGGED, small(block=FOUR), LOADS),
    "SENTINELS_PIECES_ONLY": (small(count=0, block=PIECES), small(block=PIECES), LOADS),
    "SENTINELS_SCRAMBLED": (small(block=[FOUR[n] for n in (1, 0, 2, 3)]), small(block=FOUR), LOADS),
    "SPM_WORD_MODEL": (small(slow=True) | WORD_MODEL, small() | WORD_MODEL, ONLY_V5),
    "STALE_PATH": (
        small(tokenizer_file="/gone.json"),
        small(slow=True, tokenizer_file="/gone.json"),
        ONLY_V5,
    ),
    "START_ID_NOT_IN_GENERATION": (PROMPTED | {GENERATION: {}}, without(PROMPTED, GENERATION), LOADS),
    "START_ID_OUT_OF_RANGE": (edited(PROMPTED, MODEL, decoder_start_token_id=51), PROMPTED, LOADS),
    "STUB_VOCABULARY": (small(vocabulary=["▁"]), small(vocabulary=["▁", "a"]), LOADS),
    "TAGS_SPECIAL": (donut(pairs("a"), are_special=True), donut(["<s_task>"], are_special=True), LOADS),
    "TAG_CASE_CLASH": (donut(pairs("Total", "total")), donut(pairs("Total", "totals")), LOADS),
    "TAG_CLOSE_ONLY": (donut(["</s_a>"]), donut(["<s_a>"]), LOADS),
    "TAG_KEY_ANGLE": (donut(pairs("a>b")), donut(pairs("a (b)")), LOADS),
    "TAG_NEAR_DUPLICATE": (
        donut(pairs("due date", "duedate")),
        donut(pairs("line1.1", "line11", "line12")),
        LOADS,
    ),
    "TOKENS_ONLY_IN_ADDED_TOKENS": (
        small() | {ADDED: {"<a>": 47}},
        small("old") | {ADDED: {"<a>": 47}},
        LOADS,
    ),
    "TOKENS_ONLY_IN_JSON": (
        small() | {JSON: TAGGED[JSON]},
        small(model_type="umt5") | {JSON: TAGGED[JSON]},
        LOADS,
    ),
    "UNREADABLE": (small(slow=True) | {SPIECE: LFS_POINTER}, small(slow=True), NEITHER),
    "V5_NEEDS_TOKENIZER_JSON": (
        small(slow=True, tokenizer_class="MT5Tokenizer"),
        small(slow=True, model_type="mt5"),
        ONLY_V4,
    ),
}
