"""Builds small folders of each kind of pipeline, and edits their parts."""

import string

from sentencepiece import SentencePieceNormalizer
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers.pre_tokenizers import ByteLevel

from tests.helpers import CONFIG, JSON, MODEL, SPIECE, edited, unset
from tokcensus.demo.builders import METASPACE, sentencepiece, t5, token_object, words

GENERATION = "generation_config.json"
ASCII = [*string.ascii_letters, *string.digits, *string.punctuation]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
_BERT_CORE = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def adding(files, content, *, special=False, **flags):
    """With one more added token, in both files that list them."""
    saved = files[JSON]
    token_id = max(len(saved["model"]["vocab"]) - 1, *(token["id"] for token in saved["added_tokens"])) + 1
    token = token_object(content, special) | flags
    files = edited(files, JSON, added_tokens=[*saved["added_tokens"], {"id": token_id, **token}])
    if (decoder := files[CONFIG].get("added_tokens_decoder")) is None:
        return files
    return edited(files, CONFIG, added_tokens_decoder=decoder | {str(token_id): token})


def generic(files, **parts):
    return edited(edited(files, CONFIG, tokenizer_class="PreTrainedTokenizerFast"), JSON, **parts)


def unigram(*pieces, **parts):
    """Ids: <pad> 0, </s> 1, <unk> 2."""
    files = unset(t5(count=0, vocabulary=[*words(), *pieces]), "extra_ids")
    return generic({name: files[name] for name in (CONFIG, JSON)}, **{"post_processor": None} | parts)


def byte_level():
    """Ids: <|end|> 0, <|turn|> 1, ! 2."""
    special = ["<|end|>", "<|turn|>"]
    pieces = [*special, *sorted(ByteLevel.alphabet()), "in", "ing", "ings"]
    model = {"type": "BPE", "vocab": {p: i for i, p in enumerate(pieces)}, "merges": ["i n", "in g", "ing s"]}
    added = [{"id": i, **token_object(token, True)} for i, token in enumerate(special)]
    files = {CONFIG: {"eos_token": "<|turn|>", "pad_token": "<|end|>"}, JSON: unigram()[JSON]}
    steps = dict.fromkeys(("pre_tokenizer", "post_processor", "decoder"), BYTE_LEVEL)
    return generic(files, model=model, added_tokens=added, **steps)


def bert(*pieces, **settings):
    letters = [start + letter for letter in string.ascii_lowercase for start in ("", "##")]
    vocabulary = "\n".join([*_BERT_CORE, *letters, *pieces, ""]).encode()
    return {CONFIG: {"tokenizer_class": "BertTokenizer"} | settings, "vocab.txt": vocabulary}


def bert_adding(content, *pieces, **flags):
    return bert(*pieces, added_tokens_decoder={str(57 + len(pieces)): token_object(content, False) | flags})


def word_pieces(count=0, **parts):
    """BERT's pipeline under the generic class, with `count` more words."""
    pieces = bert(*(word[1:] for word in words(count) if len(word) > 2))["vocab.txt"].decode().split()
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    steps = {
        "model": model | {"max_input_chars_per_word": 100, "vocab": {p: i for i, p in enumerate(pieces)}},
        "added_tokens": [{"id": i, **token_object(token, True)} for i, token in enumerate(_BERT_CORE)],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
    }
    named = {"unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    return generic({CONFIG: named, JSON: unigram()[JSON]}, **steps | parts)


def marking_in_the_normalizer(*pieces, **parts):
    """As Llama's older files do."""
    steps = [
        {"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
    ]
    return unigram(
        *pieces, normalizer={"type": "Sequence", "normalizers": steps}, pre_tokenizer=None, **parts
    )


def with_model(files, **changes):
    return edited(files, JSON, model=files[JSON]["model"] | changes)


def slow_t5_adding(content, **flags):
    """With only a SentencePiece model, which has the table of characters that real ones have."""
    files = t5(count=0, slow=True, added_tokens_decoder={})
    model = ModelProto.FromString(files[SPIECE])
    model.normalizer_spec.ParseFromString(
        SentencePieceNormalizer(rule_name="nmt_nfkc").serialized_normalizer_spec()
    )
    added = {str(len(model.pieces)): token_object(content, False) | flags}
    return edited(files, CONFIG, added_tokens_decoder=added) | {SPIECE: model.SerializeToString()}


def gpt2(post_processor, **settings):
    return edited(
        edited(BYTES, JSON, post_processor=post_processor),
        CONFIG,
        tokenizer_class="GPT2Tokenizer",
        **settings,
    )


def closing_with(token, token_id):
    text, end = {"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": token, "type_id": 0}}
    return {
        "type": "TemplateProcessing",
        "single": [text, end],
        "pair": [text, end, {"Sequence": {"id": "B", "type_id": 0}}, end],
        "special_tokens": {token: {"id": token, "ids": [token_id], "tokens": [token]}},
    }


def opening_with(token, token_id):
    text, start = {"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": token, "type_id": 0}}
    pair = [start, text, {"Sequence": {"id": "B", "type_id": 0}}]
    return closing_with(token, token_id) | {"single": [start, text], "pair": pair}


def framed(kind, last_id):
    step = {"type": kind, "cls": ["<pad>", 0], "sep": ["</s>", last_id]}
    extra = {"trim_offsets": True, "add_prefix_space": False} if kind == "RobertaProcessing" else {}
    return unigram(post_processor={"type": "Sequence", "processors": [BYTE_LEVEL, step | extra]})


def splitting_digits(kind):
    split = {"type": "Split", "pattern": {kind: r"\d"}, "behavior": "Isolated", "invert": False}
    return unigram("1", "2", "12", pre_tokenizer={"type": "Sequence", "pretokenizers": [METASPACE, split]})


def generating(config, generation=None):
    return BYTES | {MODEL: {"model_type": "gpt2"} | config} | ({GENERATION: generation} if generation else {})


def with_rows(files, rows):
    return files | {MODEL: {"model_type": "gpt2", "vocab_size": rows}}


BYTES = byte_level()
BYTE_PIECES = [f"<0x{byte:02X}>" for byte in range(256)]
MASKED = edited(adding(BYTES, "<mask>", special=True, lstrip=True), CONFIG, mask_token="<mask>")


def spelling_in_bytes(tokenizer_class):
    """A SentencePiece model with byte fallback, and no tokenizer.json."""
    model = ModelProto.FromString(sentencepiece(["<unk>", "<s>", "</s>", "<pad>", *words()], model_type=2))
    model.trainer_spec.byte_fallback = True
    for byte in range(256):
        model.pieces.add(piece=f"<0x{byte:02X}>", type=model.SentencePiece.BYTE)
    file = "spiece.model" if tokenizer_class == "T5Tokenizer" else "tokenizer.model"
    settings = {"tokenizer_class": tokenizer_class, "extra_ids": 0, "add_bos_token": False}
    return {CONFIG: settings, file: model.SerializeToString()}
