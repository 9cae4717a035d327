"""What a user would write: list the models, then download five JSON files of each on 16 threads."""

import contextlib
import sys
from concurrent.futures import ThreadPoolExecutor

from huggingface_hub import hf_hub_download, list_models
from huggingface_hub.errors import EntryNotFoundError

FILES = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "config.json",
    "tokenizer.json",
)


def download(repo_id: str) -> None:
    for name in FILES:
        with contextlib.suppress(EntryNotFoundError):
            hf_hub_download(repo_id, name, cache_dir=sys.argv[1])


if __name__ == "__main__":
    repo_ids = {
        model.id for tag in ("t5", "mt5", "vision-encoder-decoder") for model in list_models(filter=tag)
    }
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(download, sorted(repo_ids)))
