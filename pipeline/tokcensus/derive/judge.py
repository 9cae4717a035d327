"""Runs the rules over facts. `check` and the survey share this step."""

from collections.abc import Sequence

import duckdb
import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import Rule, lookup, rules, script, scripts
from tokcensus.query.sql import Connection, create_table, short_message

_EVIDENCE = 'STRUCT(file VARCHAR, "key" VARCHAR, "found" VARCHAR, expected VARCHAR)[]'
_REQUIRED = {"input_id": "VARCHAR", "fires": "BOOLEAN", "message": "VARCHAR", "evidence": _EVIDENCE}
_OPTIONAL = {"release": "VARCHAR", "breaks": "BOOLEAN", "severity": "VARCHAR", "fix": "VARCHAR"}
_MOST_EVIDENCE = 20
# A rule that reads one of these tables runs after the others, and again after further loads.
_LOAD_TABLES = ("real_loads", "id_changes")


class BaseRow(msgspec.Struct, kw_only=True):
    """A row of the table `bases`: how an input compares with the model that it was trained from."""

    input_key: int
    base: str
    # By the user, and not by the folder's own files.
    is_named: bool
    base_rows: int | None
    # As `compare` gives it. None if the two were not compared.
    verdict: str | None
    has_moved_ids: bool
    summary: str | None


def judge(connection: Connection) -> None:
    """Runs the rules that read only files.

    From `facts`, `release_rows` and `token_sets` it makes the tables of queries/judge/.
    """
    connection.execute("CREATE TEMPORARY TABLE loads AS FROM release_rows JOIN facts USING (input_id)")
    *preparation, predictions, verdicts = scripts("judge")
    for sql in preparation:
        connection.execute(sql)
    connection.execute(f"CREATE TEMPORARY TABLE rule_rows AS {_run_all(connection, on_loads=False)}")
    if stray := connection.execute(lookup("stray_rule_rows").sql).fetchone():
        raise TokcensusError("the rule {} gives an unknown severity or release: {}, {}".format(*stray))
    connection.execute(predictions)
    connection.execute(verdicts)


def judge_loads(connection: Connection, bases: Sequence[BaseRow] = ()) -> None:
    """Runs the rules on real loads, and lets those loads overrule the others. See queries/observed/."""
    create_table(connection, "bases", BaseRow, bases)
    connection.execute(script("observed/results"))
    connection.execute(script("observed/outcomes"))
    connection.execute(f"CREATE TEMPORARY TABLE load_rule_rows AS {_run_all(connection, on_loads=True)}")
    connection.execute(script("observed/findings"))
    connection.execute("DROP TABLE bases")


def reads_loads(rule: Rule) -> bool:
    return rule.needs_base or any(table in rule.sql for table in _LOAD_TABLES)


def _run_all(connection: Connection, *, on_loads: bool) -> str:
    """Gives the query of the rules' rows."""
    chosen = (rule for rule in rules().values() if reads_loads(rule) == on_loads)
    return "\nUNION ALL\n".join(_rows(rule, _run(connection, rule)) for rule in chosen)


def _run(connection: Connection, rule: Rule) -> set[str]:
    """Runs one rule into a table of its own, checks its columns, and gives their names.

    A misspelled column must not pass for a rule that never breaks a load.
    """

    def refusal(problem: str) -> TokcensusError:
        return TokcensusError(f"the rule {rule.code} {problem}; docs/architecture.md shows a rule's shape")

    try:
        connection.execute(f"CREATE TEMPORARY TABLE rule_{rule.code} AS {rule.sql}")
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise refusal(f"does not run: {short_message(error)}") from None
    relation = connection.table(f"rule_{rule.code}")
    columns = dict(zip(map(str.lower, relation.columns), relation.types, strict=True))
    for name, found in columns.items():
        if (expected := (_REQUIRED | _OPTIONAL).get(name)) is None:
            raise refusal(f"has the column {name}, which is not one of {', '.join(_REQUIRED | _OPTIONAL)}")
        if found != duckdb.sqltype(expected):
            raise refusal(f"gives {name} as {found}, not {expected}")
    if missing := {*_REQUIRED, *(["release"] if "breaks" in columns else [])} - columns.keys():
        raise refusal(f"lacks the column {min(missing)}")
    return set(columns)


def _rows(rule: Rule, columns: set[str]) -> str:
    """The rows where a rule fired or could not be checked, with defaults for the columns it leaves out."""
    defaults = {"release": "NULL::VARCHAR", "breaks": "false", "severity": f"'{rule.severity}'"}
    defaults["fix"] = f"'{rule.fix}'" if rule.fix else "NULL::VARCHAR"
    given = {name: name if name in columns else default for name, default in defaults.items()}
    fires = f"(rule.fires OR {given['breaks']})"
    return (
        f"SELECT input_id, '{rule.code}' AS code, {fires} AS fires, if({fires}, message, NULL) AS message, "
        f"if({fires}, evidence[:{_MOST_EVIDENCE}], NULL) AS evidence, "
        f"{', '.join(f'{value} AS {name}' for name, value in given.items())} "
        f"FROM rule_{rule.code} AS rule WHERE {fires} IS NOT false"
    )
