"""Bounds on one file or repo. Each is far above real use; docs/method.md lists them."""

MAX_FILE_BYTES = 256 * 2**20
MAX_NESTING = 64
MAX_ADDED_TOKENS = 1_000_000
MAX_FOLDERS_PER_REPO = 1_000


def size_refusal(size: int) -> str | None:
    if size <= MAX_FILE_BYTES:
        return None
    return f"{size:,} bytes is over the limit of {MAX_FILE_BYTES // 2**20} MiB a file"
