"""Runs in a transformers environment, and shares no code with `fix`. Prints what each folder does."""

import json
import sys
from pathlib import Path

from transformers import AutoProcessor, AutoTokenizer

TEXTS = [
    "Our 3 cats didn't eat , and it 's 10:45 .",
    "Invoice 20417 came to $1,980.25",
    "  indented, and a space at the end ",
    "two  spaces\tand\na new line",
    "for i in range(9):\n    total += i",
    "Zoë's crème brûlée",
    "the ﬁrst Ｂ²",
    "Москва 北京 서울 😀",
    "",
]


def observe(folder):
    try:
        return behaviour(AutoTokenizer.from_pretrained(folder, trust_remote_code=False), folder)
    except BaseException:  # a panic is no Exception
        return None


def behaviour(tokenizer, folder):
    if tokenizer.is_fast and getattr(tokenizer.backend_tokenizer.model, "dropout", None):
        tokenizer.backend_tokenizer.model.dropout = None
    marks = [
        mark for mark in ("</s>", "<extra_id_0>", "<sep/>", "<s_total>") if mark in tokenizer.get_vocab()
    ]
    texts = [*TEXTS, *(frame.format(mark) for mark in marks for frame in ("it {} is", "it{}is"))]
    ids = [tokenizer(text)["input_ids"] for text in texts]
    has_processor = Path(folder, "preprocessor_config.json").exists()
    return {
        "class": type(tokenizer).__name__.removesuffix("Fast"),
        "ids": ids,
        "decoded": [
            tokenizer.decode(one, skip_special_tokens=skips) for one in ids for skips in (False, True)
        ],
        "inputs": sorted(tokenizer("it")),
        "padding_side": tokenizer.padding_side,
        "chat_template": tokenizer.chat_template,
        "processor": processor(folder) if has_processor else None,
    }


def processor(folder):
    try:
        return type(AutoProcessor.from_pretrained(folder, trust_remote_code=False)).__name__
    except Exception:
        return None


if __name__ == "__main__":
    print(json.dumps([observe(folder) for folder in json.load(sys.stdin)]))
