"""Facts and findings for some folders, by the parser, the rules and the real loads that a crawl uses."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import msgspec

from tokcensus.checking.result import CheckedTokenizer, ShownFacts
from tokcensus.comparison.results import Comparison, FolderResult, Observation
from tokcensus.derive.judge import BaseRow, judge, judge_loads
from tokcensus.facts.describe import Batch, Facts, in_batches
from tokcensus.facts.token_kinds import AddedToken
from tokcensus.files.records import BlobLookup, Folder
from tokcensus.parse.reader import FolderReader
from tokcensus.profiles.release_row import ReleaseRow
from tokcensus.query.catalog import lookup, rules
from tokcensus.query.sql import Connection, Row, connect, create_table, fetch_rows, set_variables

_FEW_TOKENS = 5000

# Given the facts of some folders by their places in the list, it gives the results of those that it loaded.
LoadFolders = Callable[[dict[int, Row]], dict[int, FolderResult]]


class _TokenRow(AddedToken, frozen=True):
    token_set_id: str


class _InputKey(msgspec.Struct):
    input_key: int
    input_id: str


class _Observed(Observation, kw_only=True):
    input_key: int


class _Compared(Comparison, kw_only=True):
    input_key: int


def check_folders(
    folders: Sequence[Folder],
    blobs: BlobLookup,
    hub_names: Sequence[str | None] = (),
    load_folders: LoadFolders = lambda _: {},
    bases: Sequence[BaseRow] = (),
) -> list[CheckedTokenizer]:
    reader = FolderReader(blobs)
    inputs = [reader.input(folder, name) for folder, name in zip_longest(folders, hub_names)]
    checked: dict[int, CheckedTokenizer] = {}
    for batch in in_batches(reader, {given.id: given for given in inputs}.values()):
        by_id = {facts.identity.input_id: facts.as_row() for facts in batch.facts}
        facts = {key: by_id[given.id] for key, given in enumerate(inputs) if given.id in by_id}
        checked |= _judged(batch, facts, load_folders, bases)
        del batch  # or it stays in memory while the next is filled
    return [checked[key] for key in range(len(inputs))]


def _judged(
    batch: Batch, facts: dict[int, Row], load_folders: LoadFolders, bases: Sequence[BaseRow]
) -> dict[int, CheckedTokenizer]:
    with connect(is_small=True) as connection, ThreadPoolExecutor(1) as beside_the_loads:
        _add_facts(connection, batch)
        judging = beside_the_loads.submit(judge, connection)
        loaded = load_folders(facts)
        judging.result()
        for table in ("facts", "release_rows", "predictions", "rule_results"):
            connection.execute(f"ALTER TABLE {table} RENAME TO known_{table}")
        create_table(
            connection,
            "input_keys",
            _InputKey,
            [(_InputKey(key, row["input_id"])) for key, row in facts.items()],
        )
        _add_loads(connection, loaded)
        judge_loads(connection, bases)
        rows = fetch_rows(connection, lookup("check_results").sql)
    return {key: _result(facts[key], row) for key, row in zip(facts, rows, strict=True)}


def _add_facts(connection: Connection, batch: Batch) -> None:
    tokens = [
        msgspec.structs.asdict(token) | {"token_set_id": token_set.token_set_id}
        for token_set in batch.token_sets.values()
        for token in token_set.tokens
    ]
    if len(tokens) < _FEW_TOKENS:
        connection.execute("PRAGMA disable_optimizer")  # on so few rows it costs more than it saves
    create_table(connection, "fact_groups", Facts, batch.facts)
    groups = ", ".join(f"unnest({group})" for group in Facts.__struct_fields__)
    connection.execute(f"CREATE TEMPORARY TABLE facts AS SELECT {groups} FROM fact_groups")
    create_table(connection, "release_rows", ReleaseRow, batch.release_rows)
    create_table(connection, "token_sets", _TokenRow, tokens)


def _add_loads(connection: Connection, loaded: dict[int, FolderResult]) -> None:
    def keyed(key: int, record: msgspec.Struct) -> Row:
        return msgspec.structs.asdict(record) | {"input_key": key}

    observed = {
        (key, one.transformers): keyed(key, one)
        for key, found in loaded.items()
        for one in found.observations
    }
    create_table(connection, "observed", _Observed, list(observed.values()))
    create_table(
        connection, "compared", _Compared, [keyed(key, found.comparison) for key, found in loaded.items()]
    )
    connection.execute("CREATE TABLE compared_builds AS SELECT DISTINCT before, after FROM compared")
    set_variables(connection, builds=sorted({label for _, label in observed}) or [""])


def _result(facts: Row, judged: Row) -> CheckedTokenizer:
    for finding in judged["findings"]:
        rule = rules()[finding["code"]]
        finding |= {"affects": rule.affects, "remedy": rule.remedy}
    shown = {name: facts[name] for name in ShownFacts.__struct_fields__}
    return msgspec.convert(shown | judged | {"notes": facts["repairs"]}, CheckedTokenizer)
