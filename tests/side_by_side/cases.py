"""Pairs of tokenizers with the verdict of `compare` on each. `lock --check` is held to them too."""

from typing import NamedTuple

from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tests.helpers import CONFIG, JSON, MAP, SPIECE, edited, unset, without
from tests.queries.pipelines import BYTES, adding, bert, closing_with, unigram, with_model
from tests.queries.setup_cases import TURNS
from tokcensus.demo.builders import Files, byt5, donut, encode, pairs, sentencepiece, t5, words


class Pair(NamedTuple):
    a: Files
    b: Files
    verdict: str
    # Part of the first line.
    says: str


def swapped(pieces, first, second):
    return [{first: second, second: first}.get(piece, piece) for piece in pieces]


def with_scores(files, scores):
    return with_model(files, vocab=[[p, scores.get(p, score)] for p, score in files[JSON]["model"]["vocab"]])


def replacing(text):
    return unigram(normalizer={"type": "Replace", "pattern": {"String": text}, "content": "a"})


def translating(language, score=-3):
    pieces = ["<unk>", "<s>", "</s>", "<pad>", *words()]
    model = ModelProto.FromString(sentencepiece(pieces))
    model.pieces[-1].score = score
    return {
        CONFIG: {"tokenizer_class": "M2M100Tokenizer", "src_lang": "en", "tgt_lang": language},
        "sentencepiece.bpe.model": model.SerializeToString(),
        "vocab.json": {piece: number for number, piece in enumerate(pieces)},
    }


FOLDING = unigram(normalizer={"type": "Lowercase"})
WORDS = [*words(), "▁the", "▁and"]
T5 = t5(count=4, vocabulary=WORDS)
TAGS = pairs("total", "date")
CHATTING = edited(BYTES, CONFIG, chat_template=TURNS)
NO_PAD = unset(BYTES, "pad_token")
LARGE = words(3000)
ZEROS = unigram("1", "000", "0000")
MERGES = with_model(BYTES, vocab=BYTES[JSON]["model"]["vocab"] | {"qz": 261, "zx": 262})

PAIRS = {
    "a copy": Pair(T5, T5, "same", "The same"),
    "other white space and files": Pair(
        T5, without(T5, SPIECE, MAP) | {JSON: encode(T5)[JSON].replace(b"\n", b"\r\n")}, "same", "The same"
    ),
    "a class in Python": Pair(byt5(), byt5(), "same", "The same"),
    "a template in its own file": Pair(
        CHATTING, BYTES | {"chat_template.jinja": TURNS.encode()}, "same", "The same"
    ),
    "a tie": Pair(
        with_scores(ZEROS, {"000": -9.143811225891113, "0000": -12.726353645324707}),
        with_scores(ZEROS, {"000": -9.143811225891113, "0000": -12.726353645324705}),
        *("same", "but for ties"),
    ),
    "another side to pad": Pair(T5, edited(T5, CONFIG, padding_side="left"), "same", "another padding_side"),
    "tags": Pair(donut(), donut(TAGS), "extends", "B is A plus 4 tokens, with no id moved"),
    "special tags": Pair(donut(), donut(TAGS, are_special=True), "extends", "plus 4 tokens"),
    "a word that the texts have": Pair(BYTES, adding(BYTES, "fox"), "extends", "plus 1 token"),
    "a new pad token": Pair(
        NO_PAD, edited(adding(NO_PAD, "[PAD]", special=True), CONFIG, pad_token="[PAD]"), "extends", "plus 1"
    ),
    "more words in a list": Pair(bert(), bert("aspirin"), "extends", "plus 1 token"),
    "swapped tags": Pair(
        donut(TAGS), donut(swapped(TAGS, "<s_total>", "<s_date>")), "differs", "2 tokens moved"
    ),
    "swapped words": Pair(
        T5, t5(count=4, vocabulary=swapped(WORDS, "▁the", "▁and")), "differs", "2 tokens moved"
    ),
    **{
        f"swapped words that no text has, {n}": Pair(
            unigram(*LARGE[40:]),
            unigram(*swapped(LARGE[40:], "▁w100", f"▁w{n}")),
            "differs",
            "2 tokens moved",
        )
        for n in (101, 102, 2000)
    },
    "the eos token as pad token": Pair(
        NO_PAD, edited(NO_PAD, CONFIG, pad_token="<|turn|>"), "extends", "plus a pad_token"
    ),
    "a new token with a taken id": Pair(
        BYTES,
        with_model(BYTES, vocab=BYTES[JSON]["model"]["vocab"] | {"zz": 200}),
        "differs",
        "the id of another",
    ),
    "swapped words in the slow class's file": Pair(
        T5,
        T5 | {SPIECE: t5(vocabulary=swapped(WORDS, "▁the", "▁and"))[SPIECE]},
        "differs",
        "ids moved in spiece.model",
    ),
    "a tag that no longer matches in capitals": Pair(
        *(adding(FOLDING, "<tag>", normalized=flag) for flag in (True, False)), "differs", "other ids"
    ),
    "another language for labels": Pair(translating("fr"), translating("de"), "differs", "text_target"),
    "other scores under a class in Python": Pair(
        translating("fr"), translating("fr", score=-4), "differs", "another score or rank for 1 piece"
    ),
    "lost tags": Pair(donut(TAGS), donut(), "differs", "4 tokens removed"),
    "a tag in the middle": Pair(
        donut(TAGS), donut(["<s_new>", *TAGS]), "differs", "4 tokens moved; 1 token added"
    ),
    "tags made special": Pair(donut(TAGS), donut(TAGS, are_special=True), "differs", "other decoded text"),
    "a new token that ends each input": Pair(
        unigram(),
        edited(adding(unigram(), "<end>", special=True), JSON, post_processor=closing_with("<end>", 43)),
        *("differs", "another post-processor"),
    ),
    "a new eos token": Pair(
        BYTES,
        edited(adding(BYTES, "<e>", special=True), CONFIG, eos_token="<e>"),
        "differs",
        "another eos_token",
    ),
    "a step that no built-in text shows": Pair(
        replacing("£"), replacing("¥"), "differs", "another normalizer"
    ),
    "merges that no built-in text shows": Pair(
        with_model(MERGES, merges=["q z", "z x"]),
        with_model(MERGES, merges=["z x", "q z"]),
        *("differs", "another model"),
    ),
    "a branch of the template that no chat takes": Pair(
        CHATTING,
        edited(BYTES, CONFIG, chat_template=TURNS + "{% if tools %}!{% endif %}"),
        *("differs", "another chat template"),
    ),
}
