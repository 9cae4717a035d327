"""Folders that load and are silently wrong, each beside a healthy twin, and how the harm shows."""

import string
from typing import NamedTuple

from tests.helpers import CONFIG, JSON, MODEL, edited
from tests.queries.pipelines import (
    ASCII,
    BYTE_LEVEL,
    BYTE_PIECES,
    BYTES,
    MASKED,
    adding,
    bert,
    bert_adding,
    closing_with,
    framed,
    generating,
    gpt2,
    marking_in_the_normalizer,
    slow_t5_adding,
    spelling_in_bytes,
    splitting_digits,
    unigram,
    with_model,
    with_rows,
    word_pieces,
)
from tokcensus.demo.builders import METASPACE, Files


class Harm(NamedTuple):
    """`shows` names an answer of tests/verify/harm.py for `text`; it is `wrong`, and `right` in the twin."""

    code: str
    severity: str
    faulty: Files
    twin: Files
    text: str
    shows: str
    wrong: object
    right: object


CLOSED = unigram(post_processor=closing_with("</s>", 1))
LINES_AS_SPACES = unigram(normalizer={"type": "Replace", "pattern": {"Regex": r"\s"}, "content": " "})
UNCASED = unigram(*string.digits, *string.punctuation)


HARMS = {
    "dropped byte fallback": Harm(
        *("BYTE_FALLBACK_DROPPED", "warning"),
        *(spelling_in_bytes("T5Tokenizer"), spelling_in_bytes("LlamaTokenizer")),
        *("aø", "decoded", "a", "aø"),
    ),
    "byte fallback turned off": Harm(
        *("BYTE_FALLBACK_DROPPED", "warning"),
        *(with_model(unigram(*BYTE_PIECES), byte_fallback=is_on) for is_on in (False, True)),
        *("ø", "input", "▁ <unk>", "▁ <0xC3> <0xB8>"),
    ),
    "no step marks a space": Harm(
        *("SPACE_MARK_NOT_WRITTEN", "warning"),
        *(unigram(pre_tokenizer=step) for step in ({"type": "WhitespaceSplit"}, METASPACE)),
        *("a b", "decoded", "ab", "a b"),
    ),
    "a stale id in a template": Harm(
        *("STALE_TEMPLATE_ID", "error", unigram(post_processor=closing_with("</s>", 4)), CLOSED),
        *("b", "input", "▁ b a", "▁ b </s>"),
    ),
    "a template's token is not in the vocabulary": Harm(
        *("STALE_TEMPLATE_ID", "error", unigram(post_processor=closing_with("[SEP]", 6)), CLOSED),
        *("b", "input", "▁ b c", "▁ b </s>"),
    ),
    **{
        f"a stale id in {kind}": Harm(
            *("STALE_TEMPLATE_ID", "error", framed(kind, 2), framed(kind, 1)),
            *("b", "input", "<pad> ▁ b <unk>", "<pad> ▁ b </s>"),
        )
        for kind in ("BertProcessing", "RobertaProcessing")
    },
    "a stale id that a class of its own keeps": Harm(
        *("STALE_TEMPLATE_ID", "error", *(gpt2(closing_with("<|turn|>", last)) for last in (2, 1))),
        *("b", "input", "b !", "b <|turn|>"),
    ),
    "add_eos_token has no effect on a class of its own": Harm(
        *("TEMPLATE_IGNORES_CONFIG", "warning"),
        *(gpt2(step, add_eos_token=True) for step in (BYTE_LEVEL, closing_with("<|turn|>", 1))),
        *("b", "input", "b", "b <|turn|>"),
    ),
    "add_eos_token has no effect": Harm(
        *("TEMPLATE_IGNORES_CONFIG", "warning"),
        edited(unigram(post_processor=BYTE_LEVEL), CONFIG, add_eos_token=True),
        edited(CLOSED, CONFIG, add_eos_token=True),
        *("b", "input", "▁ b", "▁ b </s>"),
    ),
    "add_eos_token cannot turn it off": Harm(
        *("TEMPLATE_IGNORES_CONFIG", "warning"),
        *(
            edited(files, CONFIG, add_eos_token=False)
            for files in (CLOSED, unigram(post_processor=BYTE_LEVEL))
        ),
        *("b", "input", "▁ b </s>", "▁ b"),
    ),
    "nothing adds the cls_token": Harm(
        *("TEMPLATE_IGNORES_CONFIG", "warning"),
        word_pieces(post_processor=None) | {MODEL: {"model_type": "bert", "architectures": ["BertModel"]}},
        word_pieces(),
        *("b", "input", "b", "[CLS] b [SEP]"),
    ),
    "the generic class keeps the old eos": Harm(
        *("TEMPLATE_IGNORES_CONFIG", "warning", edited(CLOSED, CONFIG, eos_token="[EOS]"), CLOSED),
        *("b", "ends with eos", False, True),
    ),
    "generation_config.json outranks config.json": Harm(
        *("EOS_NOT_A_STOP_ID", "warning"),
        generating({"eos_token_id": 1}, {"eos_token_id": 0}),
        generating({"eos_token_id": 1}, {"eos_token_id": [0, 1]}),
        *("", "stops at", "<|end|>", "<|end|> <|turn|>"),
    ),
    "a stop id in a nested config": Harm(
        *("EOS_NOT_A_STOP_ID", "warning"),
        *(
            generating({"model_type": "llava", "text_config": {"vocab_size": 300, "eos_token_id": stop}})
            for stop in (0, 1)
        ),
        *("", "stops at", "<|end|>", "<|turn|>"),
    ),
    "a stop id that is text": Harm(
        *("SPECIAL_ID_DIFFERS", "warning"),
        *(generating({}, {"eos_token_id": stops}) for stops in ([1, 2], [1, 0])),
        *("", "stops at", "<|turn|> !", "<|turn|> <|end|>"),
    ),
    "a pad id that is text": Harm(
        *("SPECIAL_ID_DIFFERS", "warning", *(generating({}, {"pad_token_id": pad}) for pad in (2, 0))),
        *("", "padded output", "!!", ""),
    ),
    "a forced last id that is text": Harm(
        *("SPECIAL_ID_DIFFERS", "warning", *(generating({}, {"forced_eos_token_id": i}) for i in (2, 1))),
        *("", "forced to end with", "!", "<|turn|>"),
    ),
    "a first id that is text": Harm(
        *("SPECIAL_ID_DIFFERS", "warning", *(generating({}, {"decoder_start_token_id": i}) for i in (2, 1))),
        *("", "starts at", "!", "<|turn|>"),
    ),
    "a special part of a word": Harm(
        *("ADDED_TOKEN_SPLITS_WORDS", "warning"),
        *(adding(BYTES, "ng", special=True, single_word=is_whole) for is_whole in (False, True)),
        *("ings", "decoded", "is", "ings"),
    ),
    "an added letter where the normalizer marks spaces": Harm(
        *("ADDED_TOKEN_SPLITS_WORDS", "warning"),
        *(adding(marking_in_the_normalizer(), "ø", normalized=False), marking_in_the_normalizer("ø")),
        *("føx", "decoded", "fø x", "føx"),
    ),
    "an added letter": Harm(
        *("ADDED_TOKEN_SPLITS_WORDS", "warning", adding(unigram(), "ø"), unigram("ø")),
        *("føx", "decoded", "fø x", "føx"),
    ),
    "an added part of a word": Harm(
        *("ADDED_TOKEN_SPLITS_WORDS", "warning"),
        *(bert_adding("cat", "category", single_word=is_whole) for is_whole in (False, True)),
        *("category", "decoded", "cat egory", "category"),
    ),
    "an added part of a word in bytes": Harm(
        *("ADDED_TOKEN_SPLITS_WORDS", "info", adding(BYTES, "ng"), adding(BYTES, "ng", single_word=True)),
        *("ings", "input", "i ng s", "ings"),
    ),
    "an added line end": Harm(
        *("ADDED_TOKEN_TAKES_SPACES", "warning"),
        *(adding(LINES_AS_SPACES, "\n", normalized=is_normalized) for is_normalized in (True, False)),
        *("a b", "ids", [3, 4, 43, 3, 5], [3, 4, 3, 5]),
    ),
    "an added tab beside a SentencePiece model": Harm(
        *("ADDED_TOKEN_TAKES_SPACES", "warning"),
        *(slow_t5_adding("\t", normalized=is_normalized) for is_normalized in (True, False)),
        *("a b", "decoded", "a  b", "a b"),
    ),
    "an added character that the normalizer removes": Harm(
        *("ADDED_TOKEN_TAKES_SPACES", "warning"),
        *(bert_adding("\u200b", "who", normalized=is_normalized) for is_normalized in (True, False)),
        *("who", "input", "[CLS] w h o [SEP]", "[CLS] who [SEP]"),
    ),
    "an added space": Harm(
        *("ADDED_TOKEN_TAKES_SPACES", "warning", adding(BYTES, " "), adding(BYTES, "    ")),
        *("a b", "input", "a   b", "a Ġ b"),
    ),
    "lstrip on a tag": Harm(
        *("ADDED_TOKEN_STRIPS_SPACES", "warning", adding(BYTES, "<x>", lstrip=True), adding(BYTES, "<x>")),
        *("a\n<x>", "decoded", "a<x>", "a\n<x>"),
    ),
    "rstrip on a tag": Harm(
        *("ADDED_TOKEN_STRIPS_SPACES", "warning", adding(BYTES, "<x>", rstrip=True), adding(BYTES, "<x>")),
        *("<x>  a", "decoded", "<x>a", "<x>  a"),
    ),
    "lstrip on a word": Harm(
        *("ADDED_TOKEN_STRIPS_SPACES", "warning"),
        *(adding(unigram(pre_tokenizer=METASPACE), "aspirin", lstrip=strips) for strips in (True, False)),
        *("take aspirin", "decoded", "takeaspirin", "take aspirin"),
    ),
    "an added token that folds into a word": Harm(
        *("ADDED_TOKEN_CASE_FOLDED", "warning"),
        *(bert_adding("WHO", "who", normalized=is_normalized) for is_normalized in (True, False)),
        *("who", "ids", [2, 58, 3], [2, 57, 3]),
    ),
    "an added letter that stands for a byte": Harm(
        *("ADDED_TOKEN_READ_AS_BYTES", "warning", adding(BYTES, "für"), adding(BYTES, "東京")),
        *("für", "decoded", "f\ufffdr", "für"),
    ),
    "a tag with a letter that stands for a byte": Harm(
        *("ADDED_TOKEN_READ_AS_BYTES", "warning", adding(BYTES, "<s_für>"), adding(BYTES, "<s_fur>")),
        *("<s_für>", "decoded", "<s_f\ufffdr>", "<s_für>"),
    ),
    "a regex as a string": Harm(
        *("REGEX_AS_STRING", "warning", splitting_digits("String"), splitting_digits("Regex")),
        *("12", "input", "▁ 12", "▁ 1 2"),
    ),
    "folding by default": Harm(
        *("CASED_VOCABULARY_FOLDED", "warning", bert("Bo", "Al"), bert("Bo", "Al", do_lower_case=False)),
        *("Bo", "input", "[CLS] b ##o [SEP]", "[CLS] Bo [SEP]"),
    ),
    "a Lowercase step": Harm(
        *("CASED_VOCABULARY_FOLDED", "warning"),
        *(unigram("▁Bo", "▁Al", normalizer=step) for step in ({"type": "Lowercase"}, None)),
        *("Bo", "input", "▁ b o", "▁Bo"),
    ),
    "folding turned off": Harm(
        *("UNCASED_VOCABULARY_NOT_FOLDED", "warning", bert(do_lower_case=False), bert()),
        *("Bo", "input", "[CLS] [UNK] [SEP]", "[CLS] b ##o [SEP]"),
    ),
    "do_lower_case has no effect": Harm(
        *("UNCASED_VOCABULARY_NOT_FOLDED", "warning"),
        edited(UNCASED, CONFIG, do_lower_case=True),
        edited(edited(UNCASED, CONFIG, do_lower_case=True), JSON, normalizer={"type": "Lowercase"}),
        *("Bo", "input", "▁ <unk> o", "▁ b o"),
    ),
    "no step folds case": Harm(
        *("UNCASED_VOCABULARY_NOT_FOLDED", "warning", word_pieces(5000, normalizer=None), word_pieces(5000)),
        *("Q", "input", "[CLS] [UNK] [SEP]", "[CLS] q [SEP]"),
    ),
    "accents stripped by default": Harm(
        *("ACCENTS_STRIPPED", "warning", bert("où", "été"), bert("où", "été", strip_accents=False)),
        *("où", "input", "[CLS] o ##u [SEP]", "[CLS] où [SEP]"),
    ),
    "no decoder for bytes": Harm(
        *("DECODER_MISMATCH", "warning", edited(BYTES, JSON, decoder=None), BYTES),
        *("a b", "decoded", "a Ġ b", "a b"),
    ),
    "no decoder for word pieces": Harm(
        *("DECODER_MISMATCH", "warning", word_pieces(1000, decoder=None), word_pieces(1000)),
        *("qq", "decoded", "q ##q", "qq"),
    ),
    "no decoder for the normalizer's marks": Harm(
        *(
            "DECODER_MISMATCH",
            "warning",
            marking_in_the_normalizer(decoder=None),
            marking_in_the_normalizer(),
        ),
        *("a b", "decoded", "▁ a ▁ b", "a b"),
    ),
    "the decoder of another model": Harm(
        *("DECODER_MISMATCH", "warning", unigram(decoder=BYTE_LEVEL), unigram()),
        *("a b", "decoded", "▁a▁b", "a b"),
    ),
    **{
        name: Harm("BAD_TOKENIZER_JSON", "error", unigram(**part), unigram(), "", "loads", False, True)
        for name, part in {
            "an unknown step": {"decoder": {"type": "NoSuchStep"}},
            "a step that is no object": {"decoder": "Metaspace"},
            "a merge of three": {"model": BYTES[JSON]["model"] | {"merges": ["i n g"]}},
            "no table of characters": {"normalizer": {"type": "Precompiled", "precompiled_charsmap": None}},
        }.items()
    },
    "no braces": Harm(
        *(
            "ASCII_NOT_SPELLED",
            "info",
            unigram(*(c for c in ASCII[26:] if c not in "{}")),
            unigram(*ASCII[26:]),
        ),
        *("{a}", "input", "▁ <unk> a <unk>", "▁ { a }"),
    ),
    "only the mask has no row": Harm(
        *("SPARE_TOKEN_BEYOND_VOCAB", "info", with_rows(MASKED, 261), with_rows(MASKED, 262)),
        *("a <mask>", "fits the rows", False, True),
    ),
}
