"""Prints the result of `verify` for a terminal."""

from collections.abc import Sequence

from msgspec.structs import asdict

from tokcensus.cli.options import TableFormat
from tokcensus.cli.output import print_records, say
from tokcensus.escaping import shortened
from tokcensus.report.formats import percent
from tokcensus.verify.result import VerifiedTokenizer, VerifyResult
from tokcensus.verify.wording import (
    counted,
    example,
    groups,
    main_differences,
    name_of,
    weights,
    what_was_compared,
    what_was_left_out,
    what_was_not_compared,
    which_libraries,
)

_SHOWN_ROWS = 25
_SHOWN_CAUSES = 10
_TROUBLES = {"broken": "Broken", "unknown": "Not compared", "fails": "Works under neither build"}


def print_verify(result: VerifyResult, *, is_from_hub: bool) -> None:
    if gap := what_was_not_compared(result):
        say(gap)
    say(f"Ran {result.loads_run:,} loads; any other results were cached.")
    if result.versions:
        versions = [
            asdict(row) | {"failing_download_share": percent(row.failing_download_share)}
            for row in result.versions
        ]
        print_records(versions, list(versions[0]), TableFormat.table)
    say()
    say(f"From {result.compared.before} to {result.compared.after}:")
    for row in result.verdicts:
        say(f"  {row.verdict:<8} {weights(row, is_from_hub=is_from_hub)}")
    for sentence in filter(
        None, (what_was_compared(result), which_libraries(result), what_was_left_out(result))
    ):
        say(sentence)

    rows = [
        asdict(row) | {"tokenizer": name_of(row), "cause": shortened(row.cause or "", 90)}
        for row in result.tokenizers
    ]
    say()
    print_records(
        rows[:_SHOWN_ROWS],
        ["tokenizer", "verdict", "ids_change", *["downloads"] * is_from_hub, "cause"],
        TableFormat.table,
    )
    _say_the_rest(rows, _SHOWN_ROWS, "tokenizer")

    # The table cuts these causes short.
    troubled = [
        group
        for verdict in _TROUBLES
        for group in groups(result, verdict)
        if verdict == "broken" or group.tokenizers[0].is_unchecked
    ]
    for group in troubled[:_SHOWN_CAUSES]:
        first, extent = group.tokenizers[0], weights(group.totals, is_from_hub=is_from_hub)
        say()
        say(f"{_TROUBLES[first.verdict]}: {extent}, such as {name_of(first)}")
        say(f"  {first.cause}")
    _say_the_rest(troubled, _SHOWN_CAUSES, "cause")

    changes = groups(result, "changed")
    for group in changes[:_SHOWN_CAUSES]:
        first = group.tokenizers[0]
        say()
        extent = weights(group.totals, is_from_hub=is_from_hub)
        say(f"Changed by {first.cause}: {extent}, such as {name_of(first)}")
        _print_differences(first)
    _say_the_rest(changes, _SHOWN_CAUSES, "cause")


def _print_differences(tokenizer: VerifiedTokenizer) -> None:
    for found in main_differences(tokenizer):
        kinds = shortened(", ".join(found.kinds), 60)
        extent = f", on {counted(found.texts, 'text')} ({kinds})" if kinds else ""
        say(f"  {found.aspect}{extent}. {found.cause}: {shortened(found.detail, 200)}")
        for line in example(found):
            say(f"    {line}")


def _say_the_rest(rows: Sequence[object], shown: int, noun: str) -> None:
    if len(rows) > shown:
        rest = counted(len(rows) - shown, f"more {noun}")
        say(f"… and {rest} not shown; --format json lists all {len(rows):,}.")
