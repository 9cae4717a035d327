"""Each step's version: a hash of its code and of the step before, so that nobody must remember to bump it."""

import functools
import re
from pathlib import Path

from tokcensus.files.records import digest
from tokcensus.profiles.profile import profiles
from tokcensus.query.catalog import rules, script, scripts
from tokcensus.stock.entries import list_path

_PACKAGE = Path(__file__).parents[1]
_PYTHON_PROSE = re.compile(r"""(?m)^ *"{3}(?s:.*?)"{3}$|#.*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""")
_SQL_WORD = re.compile(r"""--.*|/\*(?s:.*?)\*/|('[^']*'|"[^"]*"|\w+|\S)""")


@functools.cache
def facts_version() -> str:
    code = _code("files/*", "parse/*", "facts/*", "profiles/*", "escaping", "derive/describing")
    code += _code("store/older_formats/ends", "store/older_formats/snapshots")
    return digest([code, profiles()])


@functools.cache
def rules_version() -> str:
    ruled = [(rule.code, rule.severity, rule.fix, sql_words(rule.sql)) for rule in rules().values()]
    return digest([facts_version(), ruled, _code("derive/judge"), _sql(script("macros"), *scripts("judge"))])


@functools.cache
def tables_version() -> str:
    return digest(
        [
            rules_version(),
            list_path().read_bytes(),
            _code("derive/tables", "derive/moved_ids"),
            _sql(
                script("repos"),
                script("changes"),
                script("moved_ids"),
                script("set_aside"),
                *scripts("keep"),
                *scripts("observed"),
            ),
        ]
    )


def python_meaning(source: str) -> list[str]:
    """The lines of code, without comments and docstrings. Parsing them would slow every command."""
    lines = _PYTHON_PROSE.sub(r"\1", source).splitlines()
    return [line.rstrip() for line in lines if line.strip()]


def sql_words(sql: str) -> list[str]:
    """The SQL without its comments and layout."""
    return list(filter(None, _SQL_WORD.findall(sql)))


def _code(*patterns: str) -> list[list[str]]:
    paths = (path for pattern in patterns for path in sorted(_PACKAGE.glob(f"{pattern}.py")))
    return [python_meaning(path.read_text(encoding="utf-8")) for path in paths]


def _sql(*texts: str) -> list[list[str]]:
    return list(map(sql_words, texts))
