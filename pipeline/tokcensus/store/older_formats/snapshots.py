"""What the snapshots of formats 1 and 4 lack or record in another way."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokcensus.query.sql import Connection

# Format 4 ends a blob key so where it has the Hub's hash of a file that it did not fetch.
UNREAD_SUFFIX = ":unread"
# A manifest of format 1 does not say which files its crawl looked for.
FORMAT_1_FILE_NAMES = (
    *("adapter_config.json", "added_tokens.json", "config.json", "generation_config.json", "merges.txt"),
    *("preprocessor_config.json", "sentencepiece.bpe.model", "special_tokens_map.json", "spiece.model"),
    *("text_encoder/config.json", "tokenizer.json", "tokenizer.model", "tokenizer_config.json"),
    *("vocab.json", "vocab.txt"),
)
_REPOS_IN_A_FORMAT_1_PART = 20_000


def is_older_crawl(unsought_names: Collection[str]) -> bool:
    """The parser knows a crawl only by the names that it looked for, and format 5 added this one."""
    return "byte_maps.json" in unsought_names


def format_1_parts(folder: Path, table: str, repo_count: int) -> list[Path]:
    """Its manifest does not name the parts, but their number follows from that of the repos."""
    count = max(-(-repo_count // _REPOS_IN_A_FORMAT_1_PART), 1)
    return [folder / f"{table}-{number:05}.parquet" for number in range(count)]


def format_1_flaw(path: Path) -> str | None:
    """With no checksum, only a missing or cut part can be noticed."""
    try:
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - 4, 0))
            return None if file.read() == b"PAR1" else f"{path} is cut short"
    except FileNotFoundError:
        return f"{path} is missing"


# The columns of a snapshot's tables that an older one may lack, each with the value that it has there.
LATER_REPO_COLUMNS = {"is_private": "false", "is_gated": "NULL::BOOLEAN", "task": "NULL::VARCHAR"}
LATER_FOLDER_COLUMNS = {"lookalikes": "NULL::VARCHAR[]", "pipeline_class": "NULL::VARCHAR"}


def with_later_columns(connection: "Connection", source: str, later: dict[str, str]) -> str:
    held = connection.sql(f"FROM {source}").columns
    lacking = "".join(f", {value} AS {name}" for name, value in later.items() if name not in held)
    return f"SELECT *{lacking} FROM {source}"
