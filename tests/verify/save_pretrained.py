"""Runs under a real transformers: loads each folder of IN, adds tokens, and saves it to OUT with its ids."""

import json
import sys
from pathlib import Path

from transformers import AutoTokenizer

if __name__ == "__main__":
    source, out = map(Path, sys.argv[1:])
    for folder in source.iterdir():
        tokenizer = AutoTokenizer.from_pretrained(folder)
        tokenizer.add_tokens(["<s_total>", "</s_total>", "plain"])
        tokenizer.save_pretrained(out / folder.name)
        (out / folder.name / "ids.log").write_text(json.dumps(tokenizer.get_vocab()))
