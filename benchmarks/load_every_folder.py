"""What a user would write, and run under each build: load every folder and print the ids of some texts.

The first argument is a JSON file of the texts, and the others are the folders.
"""

import json
import sys
from pathlib import Path

from transformers import AutoTokenizer

if __name__ == "__main__":
    texts = json.loads(Path(sys.argv[1]).read_bytes())
    for folder in sys.argv[2:]:
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            print(json.dumps([folder, [tokenizer.encode(text) for text in texts]]))
        except BaseException as error:  # a panic in the Rust backend is no Exception
            print(json.dumps([folder, type(error).__name__]))
