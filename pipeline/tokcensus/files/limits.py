"""Bounds on one file or repo. They keep the parser within 2 GiB; docs/method.md lists them."""

from tokcensus.files import names

MAX_FILE_BYTES = 96 * 2**20
MAX_NESTING = 64
MAX_JSON_VALUES = 6_000_000
MAX_SETTINGS = 10_000
MAX_PIECES = 1_200_000
MAX_ADDED_TOKENS = 250_000
MAX_ADDED_CHARACTERS = 16_000_000
# Lower than the limit on tokens, because a few bytes can ask for all of these.
MAX_EXTRA_IDS = 50_000
MAX_FOLDERS_PER_REPO = 1_000


def max_bytes(path: str) -> int:
    name = path.rpartition("/")[2]
    if name == names.TOKENIZER_JSON or name not in names.KNOWN_FILES:
        return MAX_FILE_BYTES
    return (24 if name in names.MODEL_FILES or names.is_sentencepiece(name) else 64) * 2**20


def size_refusal(size: int, limit: int = MAX_FILE_BYTES) -> str | None:
    return None if size <= limit else f"{size:,} bytes is over the limit of {limit // 2**20} MiB"
