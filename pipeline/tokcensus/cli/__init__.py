"""The command line. Each command imports its libraries when it runs, so that `check` starts quickly."""

import gc
import io
import os
import sys

import typer

from tokcensus.cli import (
    cache,
    check,
    compare,
    crawl,
    explore,
    fix,
    lock,
    periodic,
    reports,
    search,
    snapshots,
    stock,
    verify,
)
from tokcensus.cli.options import shield_sql, spread_values
from tokcensus.errors import TokcensusError
from tokcensus.escaping import visible
from tokcensus.version import __version__

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (
    *(crawl.crawl, reports.analyze, reports.demo, periodic.periodic, check.check, fix.fix),
    *(compare.compare, lock.lock),
    *(
        explore.sql,
        explore.queries,
        explore.rules,
        explore.columns,
        explore.diff,
        explore.impact,
        search.search,
        verify.verify,
    ),
    *(snapshots.snapshots, snapshots.prune, snapshots.export, cache.cache, stock.stock),
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def root(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    """A census of tokenizers on the Hugging Face Hub."""
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    gc.set_threshold(100_000)  # parsing makes millions of small objects, and none of them is in a cycle
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # tokens can be in any script, terminals cannot
    try:
        _run()
    except BrokenPipeError:
        pass
    except (TokcensusError, OSError) as error:
        print(f"tokcensus: {visible(str(error))}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # spares a last collection at exit, which is a seventh of a `check`


def _run() -> None:
    try:
        app(args=spread_values(shield_sql(sys.argv[1:])), prog_name="tokcensus")
    finally:
        try:
            print(end="", flush=True)  # left until the exit, a closed pipe would be reported
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):  # which must not replace a command's exit code
                raise
