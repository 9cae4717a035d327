"""The data dictionary. Meanings come from where each column is defined, and types from DuckDB."""

import ast
import inspect
import re
import tempfile
from itertools import pairwise
from typing import NamedTuple

import msgspec

from tokcensus.crawl.publish import publish_files
from tokcensus.facts.describe import Facts
from tokcensus.facts.token_kinds import AddedToken
from tokcensus.profiles.release_row import ReleaseRow
from tokcensus.query.catalog import script
from tokcensus.query.survey import Survey
from tokcensus.store.columns import column_types
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope

_VIEW = re.compile(r"^-- (.*)\nCREATE VIEW (\w+) AS\n((?s:.*?));$", re.MULTILINE)
_COMMENTED_COLUMN = re.compile(r"(\w+),? -- (.*)")


class Column(NamedTuple):
    name: str
    type: str
    meaning: str


class Table(NamedTuple):
    name: str
    description: str
    columns: list[Column]


def public_views() -> list[Table]:
    sql = re.sub(r"\n *--   ", " ", script("views/5_public"))
    known = {c.name: c.meaning for table in reversed(rule_tables()) for c in table.columns}
    tables = []
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as empty:
        publish_files(Store(empty), Scope("paths"), [])
        with Survey(empty).connection as connection:
            for description, name, select in _VIEW.findall(sql):
                own = dict(_COMMENTED_COLUMN.findall(select))
                view, meanings = connection.view(name), known | own
                types = (re.sub(r"\(.*\)", "", str(column_type)) for column_type in view.types)
                columns = [Column(c, t, meanings[c]) for c, t in zip(view.columns, types, strict=True)]
                tables.append(Table(name, description, columns))
                known = own | known
    return tables


def rule_tables() -> list[Table]:
    groups = [field.type for field in msgspec.structs.fields(Facts)]
    return [
        *(Table("facts", inspect.getdoc(group) or "", _columns(group)) for group in groups),
        Table("loads", "Every column of `facts` and these, for each release", _columns(ReleaseRow)),
        Table("token_sets", "The added tokens of each `token_set_id`", _columns(AddedToken)),
    ]


def _columns(record: type[msgspec.Struct]) -> list[Column]:
    """Each field's meaning is the string below it."""
    (definition,) = ast.parse(inspect.getsource(record)).body
    assert isinstance(definition, ast.ClassDef)
    meanings = {
        ast.unparse(field.target): " ".join(ast.literal_eval(below.value).split())
        for field, below in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }
    return [Column(name, _type_name(kind), meanings[name]) for name, kind in column_types(record).items()]


def _type_name(column_type: object) -> str:
    if isinstance(column_type, list):
        return f"{_type_name(column_type[0])}[]"
    return "STRUCT" if isinstance(column_type, dict) else str(column_type)
