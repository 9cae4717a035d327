"""What a user would write, and run under each build: load every folder and print the ids of a few texts."""

import sys
from pathlib import Path

from transformers import AutoTokenizer

TEXTS = ("The quick brown fox jumps over 13 lazy dogs.", " two  spaces\n", "The <extra_id_0> walks")

if __name__ == "__main__":
    for folder in sorted(Path(sys.argv[1]).iterdir()):
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder)
            print(folder.name, [tokenizer.encode(text) for text in TEXTS])
        except Exception as error:
            print(folder.name, type(error).__name__)
