"""Prints the result of `verify` for a terminal."""

from collections.abc import Sequence

from msgspec.structs import asdict

from tokcensus.cli.options import TableFormat
from tokcensus.cli.output import print_records, say
from tokcensus.comparison.results import Difference
from tokcensus.comparison.texts import USER_TEXTS
from tokcensus.comparison.wording import cause_in_words, example, main_differences
from tokcensus.escaping import shortened
from tokcensus.report.formats import counted, percent
from tokcensus.verify.result import Span, VerifiedTokenizer, VerifyResult
from tokcensus.verify.strips import safe_release, span_cause, span_groups, strip_lines
from tokcensus.verify.wording import (
    changed_texts,
    groups,
    has_timeline,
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
    say(f"Ran {counted(result.loads_run, 'load')}; any other results were cached.")
    if result.versions and not has_timeline(result):
        versions = [
            asdict(row) | {"failing_download_share": percent(row.failing_download_share)}
            for row in result.versions
        ]
        print_records(versions, list(versions[0]), TableFormat.table)
    say()
    ends_only = ", leaving aside the builds between them" * has_timeline(result)
    say(f"From {result.compared.before} to {result.compared.after}{ends_only}:")
    for row in result.verdicts:
        say(f"  {row.verdict:<8} {weights(row, is_from_hub=is_from_hub)}")
    for sentence in filter(
        None, (what_was_compared(result), which_libraries(result), what_was_left_out(result))
    ):
        say(sentence)
    if has_timeline(result):
        _print_timeline(result)
    else:
        _print_pair(result, is_from_hub)
    if len(result.compared.builds) > 1:
        say()
        _print_next_step(result)
        say(safe_release(result))


def _print_next_step(result: VerifyResult) -> None:
    before, after = result.compared.before, result.compared.after
    unsafe = [
        row
        for row in result.tokenizers
        if row.verdict in ("changed", "broken") and not row.timeline[-1].is_safe
    ]
    if unsafe and "+" not in before + after:  # such a label is no name for its build
        say(f"To repair one for {after}: tokcensus fix PATH_OR_REPO --reference {before} --target {after}")


def _print_timeline(result: VerifyResult) -> None:
    found = span_groups(result)
    for heading, members in found[:_SHOWN_CAUSES]:
        first, span = members[0]
        say()
        say(f"{heading}: {counted(len(members), 'tokenizer')}, such as {name_of(first)}")
        if span.differences:
            _print_own_texts(members)
            _print_differences(span.differences)
        else:
            say(f"  {span_cause(result, first, span)}")
    _say_the_rest(found, _SHOWN_CAUSES, "span")
    say()
    for line in strip_lines(result, result.tokenizers[:_SHOWN_ROWS]):
        say(line)
    _say_the_rest(result.tokenizers, _SHOWN_ROWS, "tokenizer")


def _print_pair(result: VerifyResult, is_from_hub: bool) -> None:
    rows = [
        asdict(row)
        | {"tokenizer": name_of(row), "cause": shortened(row.cause or "", 90)}
        | {"your texts": changed_texts(row.own_texts)}
        for row in result.tokenizers
    ]
    optional = [*["your texts"] * bool(result.compared.your_texts), *["downloads"] * is_from_hub]
    say()
    columns = ["tokenizer", "verdict", "ids_change", *optional, "cause"]
    print_records(rows[:_SHOWN_ROWS], columns, TableFormat.table)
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
        cause = cause_in_words(first.cause)
        say(f"Changed by a difference in the {cause}: {extent}, such as {name_of(first)}")
        _print_differences(first.differences)
    _say_the_rest(changes, _SHOWN_CAUSES, "cause")


def _print_own_texts(members: list[tuple[VerifiedTokenizer, Span]]) -> None:
    """The strips count them under the last build only."""
    affected = [(one, span) for one, span in members if span.changed_text_count]
    for one, span in affected[:_SHOWN_ROWS]:
        say(f"  {changed_texts(span.own_texts)} in {name_of(one)}")
    _say_the_rest(affected, _SHOWN_ROWS, "tokenizer")


def _print_differences(differences: Sequence[Difference]) -> None:
    for found in main_differences(differences):
        kinds = shortened(", ".join(found.kinds), 60)
        extent = f", on {counted(found.texts, 'text')} ({kinds})" if kinds else ""
        if USER_TEXTS in found.kinds:  # only some of those were explained, so `texts` is no count of them
            extent = ", on your texts"
        say(f"  {found.aspect}{extent}. {found.cause}: {shortened(found.detail, 200)}")
        for line in example(found):
            say(f"    {line}")


def _say_the_rest(rows: Sequence[object], shown: int, noun: str) -> None:
    if len(rows) > shown:
        rest = counted(len(rows) - shown, f"more {noun}")
        say(f"… and {rest} not shown; --format json lists all {len(rows):,}.")
