"""Folders that work under both releases and give other ids, each beside a twin that gives the same."""

from typing import NamedTuple

from tests.helpers import CONFIG, JSON, MAP, MODEL, SPIECE, edited, unset, without
from tests.hub_server.population import charsmap
from tests.queries.pipelines import ASCII, BYTE_LEVEL, adding, byte_level, generic, with_model
from tokcensus.demo.builders import METASPACE, Files, donut, pairs, sentencepiece, t5, template, words


class Change(NamedTuple):
    code: str
    severity: str
    extent: str
    faulty: Files
    twin: Files


def as_class(files, name, **settings):
    return edited(files, CONFIG, tokenizer_class=name, **settings)


def beside_generic(code, severity, extent, files):
    """The twin has the remedy applied."""
    return Change(code, severity, extent, files, generic(files))


PIECES = [*words(), *(character for character in ASCII if not character.islower())]
T5 = t5(count=4, vocabulary=PIECES)
# As flan-t5 has it: with no WhitespaceSplit, the space before a sentinel is a token.
METASPACE_ALONE = edited(T5, JSON, pre_tokenizer=METASPACE)
# As a stock T5 has it. 5.0 to 5.2 drop this normalizer.
FOLDING_T5 = edited(T5, JSON, normalizer={"type": "Precompiled", "precompiled_charsmap": charsmap()})
NO_SENTINELS = edited(t5(count=0, vocabulary=PIECES), JSON, pre_tokenizer=METASPACE)
TAGS = edited(donut(pairs("total"), vocabulary=PIECES), JSON, pre_tokenizer=METASPACE)
BYTES = byte_level()
DIGITS_APART = {
    "type": "Sequence",
    "pretokenizers": [{"type": "Digits", "individual_digits": True}, BYTE_LEVEL],
}
GPT2 = as_class(BYTES, "GPT2Tokenizer", bos_token="<|end|>", unk_token="<|end|>")
GPT2_MERGING_DIGITS = with_model(
    GPT2, vocab=GPT2[JSON]["model"]["vocab"] | {"12": 261}, merges=[*GPT2[JSON]["model"]["merges"], "1 2"]
)
WORDS = ["<pad>", "<eos>", "<bos>", "<unk>", "<mask>", *PIECES]
GEMMA = {
    CONFIG: {"tokenizer_class": "GemmaTokenizer", "mask_token": "<mask>"},
    JSON: BYTES[JSON]
    | {
        "added_tokens": [],
        "normalizer": {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
        "pre_tokenizer": None,
        "post_processor": template(WORDS, "$A"),
        "model": {
            "type": "BPE",
            "vocab": {piece: number for number, piece in enumerate(WORDS)},
            "merges": [],
            "unk_token": "<unk>",
            "fuse_unk": True,
            "byte_fallback": True,
        },
    },
}
GEMMA_WITH_BOS = edited(GEMMA, JSON, post_processor=template(WORDS, "<bos> $A"))
# A diffusers pipeline names the slow class, which version 5 no longer has.
SLOW_PIPELINE = {"model_index.json": {"tokenizer": ["transformers", "T5Tokenizer"]}} | {
    f"tokenizer/{name}": value for name, value in without(T5, MODEL).items()
}
SLOW = without(t5(count=0, slow=True), MODEL)
SLOW_BPE = SLOW | {SPIECE: sentencepiece(["<pad>", "</s>", "<unk>", *PIECES, "re", "▁r", "ed", "▁re"], 2)}

CHANGES = {
    "a space before a sentinel": beside_generic("STEPS_REBUILT", "warning", "edge cases", METASPACE_ALONE),
    "a space before a tag": beside_generic("STEPS_REBUILT", "warning", "edge cases", TAGS),
    "a space before an added word": beside_generic(
        "STEPS_REBUILT", "warning", "edge cases", adding(NO_SENTINELS, "aspirin", normalized=False)
    ),
    "a space before a word that ends like a filler": beside_generic(
        "STEPS_REBUILT", "warning", "edge cases", adding(NO_SENTINELS, "unpreserved", normalized=False)
    ),
    "a space before a reserved token": beside_generic(
        "STEPS_REBUILT", "info", "edge cases", adding(NO_SENTINELS, "<|reserved_token_7|>", special=True)
    ),
    "a space before a token that only holds a place": beside_generic(
        "STEPS_REBUILT", "info", "edge cases", adding(NO_SENTINELS, "<unk_2>", special=True)
    ),
    "spaces, and no marker": beside_generic("STEPS_REBUILT", "info", "edge cases", NO_SENTINELS),
    "a dropped pre-tokenizer": beside_generic(
        "STEPS_REBUILT",
        "error",
        "ordinary text",
        edited(GPT2_MERGING_DIGITS, JSON, pre_tokenizer=DIGITS_APART),
    ),
    "a dropped normalizer": beside_generic(
        "STEPS_REBUILT", "error", "ordinary text", edited(T5, JSON, normalizer={"type": "Lowercase"})
    ),
    "BPE dropout": Change("MODEL_REBUILT", "error", "ordinary text", with_model(GPT2, dropout=1.0), GPT2),
    "another unknown id": beside_generic("MODEL_REBUILT", "info", "edge cases", with_model(T5, unk_id=0)),
    "another type of model": Change("MODEL_REBUILT", "error", "ordinary text", SLOW_BPE, T5),
    "a token that one release adds": Change(
        "ADDED_TOKENS_CHANGE", "info", "edge cases", unset(GEMMA_WITH_BOS, "mask_token"), GEMMA_WITH_BOS
    ),
    "a class in Python": Change("CODE_CHANGES_IDS", "info", "edge cases", SLOW_PIPELINE, T5),
    "a missing BOS": Change("BOS_EOS_CHANGE", "error", "ordinary text", GEMMA, GEMMA_WITH_BOS),
    "a renamed EOS": Change(
        "BOS_EOS_CHANGE", "error", "ordinary text", edited(without(T5, MAP), CONFIG, eos_token="[EOS]"), T5
    ),
}
