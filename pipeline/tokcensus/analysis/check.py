"""Facts and findings for the tokenizers of one folder, file or repo, by the survey's parser and rules."""

import msgspec

from tokcensus.analysis.catalog import lookup, rules
from tokcensus.analysis.engine import Row, connect, create_table, fetch_rows, judge
from tokcensus.files.records import BlobLookup, Folder
from tokcensus.parse.describe import describe
from tokcensus.parse.facts import Facts
from tokcensus.parse.reader import FolderReader
from tokcensus.parse.tokens import AddedToken

_FEW_TOKENS = 5000
_SHOWN_FACTS = (
    *(
        "family",
        "variant",
        "tokenizer_class",
        "save_era",
        "files",
        "extra_ids",
        "sentinel_count",
        "sentinel_order",
    ),
    *("sentinel_0_id", "sentinel_id_source", "added_token_count", "highest_id", "model_vocab_size"),
    *("model_max_length", "tag_pair_count", "fields", "class_tokens", "task_prompt", "task_prompt_basis"),
)


class _TokenRow(AddedToken, frozen=True):
    token_set_id: str


def check_folders(folders: list[Folder], blobs: BlobLookup) -> list[Row]:
    """For each folder: its facts, load verdicts, findings, unchecked rules and repair notes."""
    reader = FolderReader(blobs)
    profiles = [reader.profile(folder) for folder in folders]
    described = {key: describe(reader, profile) for key, profile in {p.id: p for p in profiles}.items()}
    token_sets = {facts.token_set_id: tokens for facts, tokens in described.values()}
    tags = [
        msgspec.structs.asdict(token) | {"token_set_id": token_set_id}
        for token_set_id, tokens in token_sets.items()
        for token in tokens
        if token.kind != "word"  # no rule reads plain words, and there may be a million
    ]
    with connect() as connection:
        if len(tags) < _FEW_TOKENS:
            connection.execute("PRAGMA disable_optimizer")  # on so few rows it costs more than it saves
        create_table(connection, "facts", Facts, [facts for facts, _ in described.values()])
        create_table(connection, "token_sets", _TokenRow, tags)
        judge(connection)
        judged = {row["profile_id"]: row for row in fetch_rows(connection, lookup("check_results"))}
    return [_result(described[profile.id][0], judged[profile.id]) for profile in profiles]


def _result(facts: Facts, judged: Row) -> Row:
    return {
        **{name: getattr(facts, name) for name in _SHOWN_FACTS},
        "loads_v4": judged["loads_v4"],
        "loads_v5": judged["loads_v5"],
        "findings": [
            finding | {"affects": rules()[finding["code"]].affects, "remedy": rules()[finding["code"]].remedy}
            for finding in judged["findings"]
        ],
        "not_checked": judged["not_checked"],
        "notes": facts.repairs,
    }
