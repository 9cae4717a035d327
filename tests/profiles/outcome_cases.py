"""Folders of several families, with their outcomes under 4.44, 4.57 and 5.27."""

from tests.helpers import BERT, CONFIG, JSON, LFS_POINTER, MODEL, SPIECE, edited, without
from tests.queries.rule_cases import GENERIC_BPE, byte_pairs, small, with_model
from tokcensus.demo.builders import METASPACE, sentencepiece, words

WORD_LIST = "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words()]).encode()
PIECES = ["<unk>", "<s>", "</s>", *words()]
MARIAN = {
    CONFIG: {"tokenizer_class": "MarianTokenizer"},
    "source.spm": sentencepiece(PIECES),
    "target.spm": sentencepiece(PIECES),
    "vocab.json": {piece: number for number, piece in enumerate([*PIECES, "<pad>"])},
}
GPT2 = byte_pairs(tokenizer_class="GPT2Tokenizer")

OUTCOMES = {
    "bert": (BERT | {"vocab.txt": WORD_LIST}, "works works works"),
    "bert with no vocabulary": (BERT, "fails fails stub"),
    "bert with only special tokens": (BERT | {"vocab.txt": WORD_LIST[:31]}, "stub stub stub"),
    "electra, which 5 no longer lists": (
        {CONFIG: {"tokenizer_class": "ElectraTokenizer"}},
        "fails fails stub",
    ),
    "bert with an LFS pointer": (BERT | {"vocab.txt": LFS_POINTER}, "stub stub stub"),
    "t5 whose unk_id is gone": (with_model(small(), unk_id=99), "fails fails fails"),
    "marian": (MARIAN, "works works works"),
    "marian with a file short": (without(MARIAN, "target.spm"), "fails fails fails"),
    "canine, which needs no file": ({MODEL: {"model_type": "canine"}}, "works works works"),
    "a model with no text": ({MODEL: {"model_type": "resnet"}}, "fails fails fails"),
    "qwen2 with a line that is no pair": (byte_pairs("abc"), "fails fails fails"),
    "gpt2 with merges cut short": (GPT2 | {"merges.txt": GPT2["merges.txt"] + b"a"}, "works works fails"),
    "gpt2 with a null prefix space": (edited(GPT2, CONFIG, add_prefix_space=None), "fails fails fails"),
    "a class that has only a fast form": (
        edited(GENERIC_BPE, CONFIG, tokenizer_class="GPTNeoXTokenizer"),
        "works works works",
    ),
    "clip with one pre-tokenizer": (
        edited(edited(GENERIC_BPE, JSON, pre_tokenizer=METASPACE), CONFIG, tokenizer_class="CLIPTokenizer"),
        "fails fails works",
    ),
    "llama from its SentencePiece model": (
        {CONFIG: {"tokenizer_class": "LlamaTokenizer"}, "tokenizer.model": sentencepiece(PIECES, 2)},
        "works works works",
    ),
    "t5 with no vocabulary": (without(small(), JSON, SPIECE), "fails fails stub"),
    "t5 saved by 5": (small("new"), "works fails works"),
    "remote code for a class that exists": (
        small(auto_map={"AutoTokenizer": ["mine.T5Tokenizer", None]}),
        "works works works",
    ),
}

UNKNOWN = {
    "remote code": small(tokenizer_class="Mine", auto_map={"AutoTokenizer": ["mine.Mine", None]}),
    "a missing package: fugashi": {
        CONFIG: {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"},
        "vocab.txt": WORD_LIST,
    },
    "a missing package: tiktoken": {
        CONFIG: {"tokenizer_class": "PreTrainedTokenizerFast"},
        "tokenizer.model": b"IQ== 0\nIg== 1\n",
    },
    "an unread file: tokenizer_config.json": small(extra_ids=10**6),
}
