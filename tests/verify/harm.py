"""Runs in a transformers environment. Reads [folder, text, question] rows, and prints the answers."""

import json
import sys
from pathlib import Path

from transformers import AutoConfig, AutoTokenizer, GenerationConfig


def generation(folder):
    if Path(folder, "generation_config.json").exists():
        return GenerationConfig.from_pretrained(folder)
    return GenerationConfig.from_model_config(AutoConfig.from_pretrained(folder))


def answer(folder, text, question):
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except BaseException as error:  # a panic is no Exception
        return False if question == "loads" else repr(error)
    ids = tokenizer(text)["input_ids"]

    def stops():
        found = generation(folder).eos_token_id
        return found if isinstance(found, list) else [found]

    return {
        "loads": lambda: True,
        "ids": lambda: ids,
        "input": lambda: " ".join(tokenizer.convert_ids_to_tokens(ids)),
        "decoded": lambda: tokenizer.decode(ids, skip_special_tokens=True),
        "ends with eos": lambda: ids[-1] == tokenizer.eos_token_id,
        "stops at": lambda: " ".join(tokenizer.convert_ids_to_tokens(stops())),
        "forced to end with": lambda: tokenizer.convert_ids_to_tokens(generation(folder).forced_eos_token_id),
        "starts at": lambda: tokenizer.convert_ids_to_tokens(generation(folder).decoder_start_token_id),
        "padded output": lambda: tokenizer.decode(
            [generation(folder).pad_token_id] * 2, skip_special_tokens=True
        ),
        "fits the rows": lambda: max(ids) < AutoConfig.from_pretrained(folder).vocab_size,
    }[question]()


if __name__ == "__main__":
    print(json.dumps([answer(*row) for row in json.load(sys.stdin)]))
