"""Each step's version: a hash of its code and of the step before, so that nobody must remember to bump it."""

import ast
import functools
import re
from pathlib import Path

from tokcensus.catalog import rules, script, scripts
from tokcensus.files.records import digest
from tokcensus.releases.profile import profiles

_PACKAGE = Path(__file__).parents[1]
_SQL_WORD = re.compile(r"""--.*|/\*(?s:.*?)\*/|('[^']*'|"[^"]*"|\w+|\S)""")


@functools.cache
def facts_version() -> str:
    return digest([_code("files/*", "parse/*", "load/*", "escaping", "derive/describing"), profiles()])


@functools.cache
def rules_version() -> str:
    ruled = [(rule.code, rule.severity, sql_words(rule.sql)) for rule in rules().values()]
    return digest([facts_version(), ruled, _code("judge"), _sql(script("macros"), *scripts("judge"))])


@functools.cache
def tables_version() -> str:
    return digest([rules_version(), _code("derive/tables"), _sql(script("changes"), *scripts("keep"))])


def python_meaning(source: str) -> str:
    """The code without its comments, docstrings and layout."""
    tree = ast.parse(source)
    for node in [tree, *tree.body, *(n for c in tree.body if isinstance(c, ast.ClassDef) for n in c.body)]:
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = [
                s for s in node.body if not (isinstance(s, ast.Expr) and type(s.value) is ast.Constant)
            ]
    return ast.unparse(tree)


def sql_words(sql: str) -> list[str]:
    """The SQL without its comments and layout."""
    return list(filter(None, _SQL_WORD.findall(sql)))


def _code(*patterns: str) -> list[str]:
    paths = (path for pattern in patterns for path in sorted(_PACKAGE.glob(f"{pattern}.py")))
    return [python_meaning(path.read_text(encoding="utf-8")) for path in paths]


def _sql(*texts: str) -> list[list[str]]:
    return list(map(sql_words, texts))
