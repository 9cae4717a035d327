"""Joins a tokenizer's comparisons into spans of equal behaviour, and finds the newest safe build."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

from tokcensus.builds.environments import version_of
from tokcensus.comparison.results import Comparison, FolderResult
from tokcensus.verify.result import OwnTexts, Span, VerifiedTokenizer

CountTexts = Callable[[Comparison | None], OwnTexts | None]


def timeline(
    labels: Sequence[str], result: FolderResult, unavailable: Mapping[str, str], count_texts: CountTexts
) -> list[Span]:
    """`labels` are those of all the builds; `result` lacks the `unavailable` ones."""
    compared = {comparison.after: comparison for comparison in result.comparisons}
    behaviours = {one.transformers: (one.behaviour_id, one.slow_behaviour_id) for one in result.observations}

    def behaviour(label: str) -> object:
        if (found := compared.get(label)) is None:
            return unavailable[label]
        return found.verdict == "same" or (found.verdict, found.ids_change, found.cause, behaviours[label])

    spans = []
    for first, *rest in (list(group) for _, group in groupby(labels, behaviour)):
        found = compared.get(first)
        span = Span(first=first, last=(rest or [first])[-1], own_texts=count_texts(found))
        if found:
            span.verdict, span.ids_change, span.cause = found.verdict, found.ids_change, found.cause
            span.is_safe, span.differences = found.is_safe, found.differences
        else:
            span.cause = unavailable[first]
        spans.append(span)
    return spans


def by_build(labels: Sequence[str], spans: Iterable[Span]) -> dict[str, Span]:
    places = {label: at for at, label in enumerate(labels)}
    return {label: span for span in spans for label in labels[places[span.first] : places[span.last] + 1]}


def newest_safe(labels: Sequence[str], tokenizers: Sequence[VerifiedTokenizer]) -> str | None:
    """The newest build that is safe for each of these. Of two with one version, the later is the newer."""
    spans = [by_build(labels, tokenizer.timeline) for tokenizer in tokenizers]
    safe = [label for label in labels if spans and all(own[label].is_safe for own in spans)]
    return max(reversed(safe), key=version_of, default=None)
