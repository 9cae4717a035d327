"""Facts and findings for the tokenizers of one folder, file or repo, by the survey's parser and rules."""

from collections.abc import Sequence
from itertools import zip_longest

import msgspec

from tokcensus.derive.judge import judge
from tokcensus.facts.describe import Batch, Facts, in_batches
from tokcensus.facts.token_kinds import AddedToken
from tokcensus.files.records import BlobLookup, Folder
from tokcensus.parse.reader import FolderReader
from tokcensus.profiles.release_row import ReleaseRow
from tokcensus.query.catalog import lookup, rules
from tokcensus.query.sql import Row, connect, create_table, fetch_rows

_FEW_TOKENS = 5000
_SHOWN_FACTS = (
    *("family", "variant", "tokenizer_class", "save_era", "files"),
    *("extra_ids", "sentinel_count", "sentinel_order", "sentinel_0_id", "sentinel_id_source"),
    *("added_token_count", "highest_id", "model_vocab_size", "model_max_length"),
    *("tag_pair_count", "fields", "class_tokens", "task_prompt", "task_prompt_basis"),
)


class _TokenRow(AddedToken, frozen=True):
    token_set_id: str


def check_folders(
    folders: list[Folder], blobs: BlobLookup, hub_names: Sequence[str | None] = ()
) -> list[Row]:
    """For each folder: its facts, outcomes, findings, unchecked rules and repair notes."""
    reader = FolderReader(blobs)
    results: dict[str, Row] = {}
    inputs = [reader.input(folder, name) for folder, name in zip_longest(folders, hub_names)]
    for batch in in_batches(reader, {given.id: given for given in inputs}.values()):
        results |= _judged(batch)
        del batch  # or it stays in memory while the next is filled
    return [results[given.id] for given in inputs]


def _judged(batch: Batch) -> dict[str, Row]:
    tokens = [
        msgspec.structs.asdict(token) | {"token_set_id": token_set.token_set_id}
        for token_set in batch.token_sets.values()
        for token in token_set.tokens
    ]
    with connect(is_small=True) as connection:
        if len(tokens) < _FEW_TOKENS:
            connection.execute("PRAGMA disable_optimizer")  # on so few rows it costs more than it saves
        create_table(connection, "fact_groups", Facts, batch.facts)
        groups = ", ".join(f"unnest({group})" for group in Facts.__struct_fields__)
        connection.execute(f"CREATE TEMPORARY TABLE facts AS SELECT {groups} FROM fact_groups")
        create_table(connection, "release_rows", ReleaseRow, batch.release_rows)
        create_table(connection, "token_sets", _TokenRow, tokens)
        judge(connection)
        judged = {row.pop("input_id"): row for row in fetch_rows(connection, lookup("check_results").sql)}
    return {facts.identity.input_id: _result(facts, judged[facts.identity.input_id]) for facts in batch.facts}


def _result(facts: Facts, judged: Row) -> Row:
    flat = {
        name: value
        for group in msgspec.structs.astuple(facts)
        for name, value in msgspec.structs.asdict(group).items()
    }
    for finding in judged["findings"]:
        rule = rules()[finding["code"]]
        finding |= {"affects": rule.affects, "remedy": rule.remedy}
    return {name: flat[name] for name in _SHOWN_FACTS} | judged | {"notes": facts.files.repairs}
