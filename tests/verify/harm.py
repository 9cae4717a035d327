"""Runs in a transformers environment. Reads [folder, text, question] rows, and prints the answers."""

import json
import sys
from pathlib import Path

from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, DataCollatorForLanguageModeling, GenerationConfig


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

    def chat_input():
        rendered = tokenizer.apply_chat_template([{"role": "user", "content": text}], tokenize=False)
        return " ".join(tokenizer.convert_ids_to_tokens(tokenizer(rendered)["input_ids"]))

    def last_label():
        collate = DataCollatorForLanguageModeling(tokenizer, mlm=False, return_tensors="np")
        return int(collate([{"input_ids": ids}])["labels"][0][-1])

    def padded_length():
        """As a diffusers pipeline encodes a prompt."""
        try:
            options = {"padding": "max_length", "max_length": tokenizer.model_max_length, "truncation": True}
            return len(tokenizer(text, **options)["input_ids"])
        except OverflowError:
            return "overflow"

    return {
        "chat input": chat_input,
        "has a template": lambda: bool(tokenizer.chat_template),
        "last label": last_label,
        "padded length": padded_length,
        "input by the file": lambda: " ".join(
            Tokenizer.from_file(f"{folder}/tokenizer.json").encode(text).tokens
        ),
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
