"""Draws each tokenizer's timeline as a strip of characters, and words the newest safe release."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tokcensus.builds.environments import version_of
from tokcensus.comparison.wording import WIDTH
from tokcensus.escaping import shortened
from tokcensus.report.formats import counted
from tokcensus.verify.result import LEFT_OUT, Span, VerifiedTokenizer, VerifyResult
from tokcensus.verify.timeline import by_build, newest_safe
from tokcensus.verify.wording import changed_texts, name_of

# The gravest first.
_MEANINGS = {
    "X": "fails or is a stub",
    "T": "other ids for ordinary text",
    "e": "other ids for edge cases",
    "d": "other decoding, token types or special tokens",
    "?": "not compared",
    "+": "starts to work",
    "~": "other ids only where two splits are equally good (ties)",
    ".": "the same",
}
_BY_VERDICT = {"broken": "X", "fails": "X", "unknown": "?", "fixed": "+", "same": "."}
_BY_EXTENT: dict[str | None, str] = {"ordinary text": "T", "edge cases": "e"}
# With more builds than this, only every fifth minor release is named on the axis.
_MOST_NAMED = 7


class SpanGroup(NamedTuple):
    """Tokenizers that change under the same builds, as far and for one cause, each with its last span."""

    heading: str
    members: list[tuple[VerifiedTokenizer, Span]]


def strip_lines(result: VerifyResult, tokenizers: Sequence[VerifiedTokenizer]) -> list[str]:
    """A table with a legend. No line begins with a stranger's text."""
    labels = result.compared.builds
    blocks = _blocks(labels)
    rows = [[*blocks, "newest safe", f"your texts under {labels[-1]}", "tokenizer"]]
    for one in tokenizers:
        spans = by_build(labels, one.timeline)
        strip = ("".join(_symbol(spans[label]) for label in block) for block in blocks.values())
        rows.append(
            [*strip, one.newest_safe or "none", changed_texts(one.own_texts), shortened(name_of(one), 120)]
        )
    if not result.compared.your_texts:
        rows = [[*row[:-2], row[-1]] for row in rows]
    # The columns after the strip stand further apart.
    widths = [
        max(map(len, cells)) + (at >= len(blocks) - 1) for at, cells in enumerate(zip(*rows, strict=True))
    ]
    lines = [" ".join([*map(str.ljust, row[:-1], widths), row[-1]]) for row in rows]
    used = {_symbol(span) for one in tokenizers for span in one.timeline}
    legend = [f"  {symbol}  {meaning}" for symbol, meaning in _MEANINGS.items() if symbol in used]
    return [*lines, "", f"One mark for each build, held against {result.compared.before}:", *legend]


def span_groups(result: VerifyResult) -> list[SpanGroup]:
    """Those that are not safe, or change a text of the user's: the gravest first, and then the commonest."""
    members = defaultdict(list)
    for one in result.tokenizers:
        alike: defaultdict[tuple[str, object, object], list[list[Span]]] = defaultdict(list)
        for key, run in groupby(one.timeline, lambda span: (_symbol(span), span.cause, span.own_texts)):
            alike[key[0], key[1], changed_texts(key[2])].append(list(run))
        for (symbol, cause, _), runs in alike.items():
            if (not runs[0][0].is_safe or runs[0][0].changed_text_count) and cause != LEFT_OUT:
                where = ", ".join(" to ".join(dict.fromkeys((run[0].first, run[-1].last))) for run in runs)
                members[symbol, where, cause].append((one, runs[-1][-1]))
    for found in members.values():
        found.sort(key=lambda member: -member[1].changed_text_count)
    order = list(_MEANINGS)
    ranked = sorted(members.items(), key=lambda item: (order.index(item[0][0]), -len(item[1])))
    return [SpanGroup(f"Under {where}, {_MEANINGS[symbol]}", found) for (symbol, where, _), found in ranked]


def safe_release(result: VerifyResult) -> str:
    """The answer, as sentences. It never speaks for a tokenizer that was not compared."""
    labels, first = result.compared.builds, result.compared.before
    asked_for = [one for one in result.tokenizers if one.cause != LEFT_OUT]
    known = [one for one in asked_for if newest_safe(labels, [one])]
    if not (newest := newest_safe(labels, known)):
        return f"No release is known to be safe: no tokenizer both works under {first} and was compared."
    whom = {1: "it", 2: "both"}.get(len(known), f"all {len(known):,}")
    answer = f"{newest}{'. No newer one that was tried is safe' * (newest == first != labels[-1])}."
    if result.newest_safe:
        return f"Newest release that is safe for {whom}, coming from {first}: {answer}"
    gap = "for all" if first == labels[0] else f"coming from {labels[0]}, which could not be used"
    return (
        f"No release is known to be safe {gap}. "
        f"Newest for the {counted(len(known), 'tokenizer')} compared and working under {first}: {answer}"
    )


def span_cause(result: VerifyResult, one: VerifiedTokenizer, span: Span) -> str:
    """For a span that has no differences to show."""
    cause = shortened(span.cause or "", WIDTH)
    if span.verdict != "fixed":
        return cause
    working = [(old, new) for old, new in pairwise(one.timeline) if old.verdict == new.verdict == "fixed"]
    later = "".join(
        f"It changes again with {new.first}; start from {old.first} to see how. " for old, new in working[:1]
    )
    return f"{later}Under {result.compared.before} it does not work: {cause}"


def _symbol(span: Span) -> str:
    return _BY_VERDICT.get(span.verdict) or ("~" if span.is_safe else _BY_EXTENT.get(span.ids_change, "d"))


def _blocks(labels: Sequence[str]) -> dict[str, list[str]]:
    """Cuts the builds into runs, each under the name of its first."""
    versions = map(version_of, labels)
    minors = [(version.major, version.minor) for version in versions]
    blocks: dict[str, list[str]] = {}
    for at, (label, (major, minor)) in enumerate(zip(labels, minors, strict=True)):
        is_own_name = len(labels) <= _MOST_NAMED or "+" in label or minors.count((major, minor)) > 1
        if is_own_name or at == 0 or minor % 5 == 0 or minors[at - 1] != (major, minor - 1):
            blocks[label if is_own_name else f"{major}.{minor}"] = block = []
        block.append(label)
    return blocks
