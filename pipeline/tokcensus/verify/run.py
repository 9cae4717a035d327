"""From a selection of a crawl's tokenizers to the result of `verify`: chooses, loads and counts."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tokcensus.builds.series import BuildSeries
from tokcensus.builds.workers import Limits
from tokcensus.comparison.differences import ASPECTS
from tokcensus.comparison.observer import Observer
from tokcensus.comparison.plan import FolderToLoad, LoadPlan
from tokcensus.comparison.results import FolderResult
from tokcensus.comparison.texts import BUILT_IN_TEXTS
from tokcensus.crawl.loading import folders_to_load
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.query.catalog import lookup
from tokcensus.query.impact import choose, match
from tokcensus.query.sql import Row, create_table
from tokcensus.query.survey import Survey
from tokcensus.report.formats import location
from tokcensus.sources.local import NOTHING_FOUND
from tokcensus.store.observations import ObservationStore
from tokcensus.verify.missing_files import MissingFiles
from tokcensus.verify.own_texts import UserTexts
from tokcensus.verify.result import (
    LEFT_OUT,
    BuildTotals,
    LeftOut,
    Span,
    Totals,
    UnavailableBuild,
    VerifiedTokenizer,
    VerifyResult,
    WhatWasCompared,
)
from tokcensus.verify.timeline import newest_safe, timeline

_VERDICT_ORDER = ("broken", "changed", "fixed", "unknown", "fails", "same")


@dataclass(frozen=True)
class TokenizerFilter:
    where: str | None = None
    findings: Sequence[str] = ()
    cover: float = 1


@dataclass(frozen=True)
class VerifyOptions:
    series: BuildSeries
    texts: UserTexts
    limits: Limits
    # Where to write the texts whose ids change.
    changed_texts: Path | None


class _VerdictRow(msgspec.Struct):
    repo_id: str
    downloads: int | None
    verdict: str
    cause: str | None


class _BuildRow(msgspec.Struct):
    repo_id: str
    downloads: int | None
    transformers: str
    observation_id: str
    outcome: str


def select(survey: Survey, wanted: TokenizerFilter) -> list[FolderToLoad]:
    """Fills the table `verify_selection`, and gives those of its tokenizers that are to be loaded."""
    scope, matches = survey.manifest.scope, match(survey, wanted.where, wanted.findings)["matches"]
    loadable = (
        f"{matches} SEMI JOIN (FROM crawl_folders WHERE reading != 'single') USING (repo_id, subfolder)"
    )
    choose(survey, loadable, wanted.cover, "covering_variants")
    choose(survey, loadable, 1, "ranked_variants")
    given = {
        # An input that the user named and that was not read counts, whatever the filter says.
        "has_unread_repos": bool(scope.inputs or scope.authors) or not (wanted.where or wanted.findings),
        "named": [name.partition("@")[0].lower() for name in scope.inputs],
        "nothing_found": NOTHING_FOUND,
        "left_out": LEFT_OUT,
    }
    survey.rows(
        f"CREATE OR REPLACE TEMPORARY TABLE verify_selection AS {lookup('verify_selection').sql}", given
    )
    return list(
        folders_to_load(
            survey, "SELECT repo_id, subfolder, 1 AS turn FROM verify_selection WHERE why_not IS NULL"
        )
    )


def verify(
    survey: Survey, folders: list[FolderToLoad], options: VerifyOptions, store: ObservationStore
) -> VerifyResult:
    """Loads the `folders` that `select` gave, and counts the verdicts."""
    series, texts = options.series, options.texts
    plan = LoadPlan(series.builds, texts.distinct, options.limits, series.from_ranges)
    found, observer = asyncio.run(_load(survey, folders, plan, store))
    labels, unavailable = series.labels, series.unavailable | observer.unusable
    rows = survey.rows("FROM verify_selection ORDER BY downloads DESC NULLS LAST, repo_id, subfolder")
    results = [found.get((row["repo_id"], row["subfolder"])) for row in rows]
    tokenizers = [_tokenizer(*pair, labels, unavailable, texts) for pair in zip(rows, results, strict=True)]
    tokenizers.sort(key=_worst_first)
    if options.changed_texts:
        changed = [one for one in tokenizers if one.own_texts and one.own_texts.changed]
        named = (
            (location(t.repo_id, t.subfolder), found[t.repo_id, t.subfolder].comparison) for t in changed
        )
        texts.write_changed(options.changed_texts, named)
    verdicts, causes = _totals(survey, tokenizers)
    libraries = {build.label: build.tokenizers for build in plan.builds if build.label not in unavailable}
    aspects = {aspect for one in tokenizers for aspect in one.compared}
    asked_for = [one for one in tokenizers if one.cause != LEFT_OUT]
    is_answerable = survey.manifest.is_complete and labels[0] not in unavailable
    return VerifyResult(
        snapshot_id=survey.manifest.snapshot_id,
        incomplete_reason=survey.manifest.incomplete_reason,
        unchecked=sum(one.is_unchecked for one in tokenizers),
        loads_run=observer.load_count,
        newest_safe=newest_safe(labels, asked_for) if is_answerable else None,
        unavailable_builds=[UnavailableBuild(at, unavailable[at]) for at in labels if at in unavailable],
        compared=WhatWasCompared(
            TOKENIZER_JSON if plan.is_against_file else plan.builds[0].label,
            labels[-1],
            plan.builds[0].tokenizers,
            libraries.get(labels[-1]),
            [aspect for aspect in ASPECTS if aspect in aspects],
            len(BUILT_IN_TEXTS),
            texts.total,
            labels,
        ),
        left_out=_left_out([row for row in rows if row["why_not"] == LEFT_OUT]),
        verdicts=verdicts,
        causes=causes,
        versions=_build_totals(survey, libraries, rows, results),
        tokenizers=tokenizers,
    )


async def _load(
    survey: Survey, folders: list[FolderToLoad], plan: LoadPlan, store: ObservationStore
) -> tuple[dict[tuple[str, str], FolderResult], Observer]:
    async with MissingFiles(survey.store, survey.manifest) as files:
        is_local = survey.manifest.scope.endpoint is None
        observer = Observer(plan, store, files.blobs.get, is_local=is_local, fetch_files=files.gather)
        results = await observer.observe(folders)
    places = ((folder.repo_id, folder.folder.subfolder) for folder in folders)
    return {place: result for place, result in zip(places, results, strict=True) if result}, observer


def _tokenizer(
    row: Row, result: FolderResult | None, labels: list[str], unavailable: dict[str, str], texts: UserTexts
) -> VerifiedTokenizer:
    one = msgspec.convert(row, VerifiedTokenizer)
    if result is None:
        one.timeline = [
            Span(first=labels[0], last=labels[-1], cause=row["why_not"], own_texts=texts.count(None))
        ]
        one.is_unchecked = row["why_not"] != LEFT_OUT
    else:
        one.timeline = timeline(labels, result, unavailable, texts.count)
        # That it fails under the first build is no gap, since a later one may have fixed it.
        later = result.comparisons[1:] or result.comparisons
        one.is_unchecked = bool(unavailable) or any(found.verdict in ("unknown", "fails") for found in later)
        one.compared = [aspect for aspect in ASPECTS if any(aspect in found.aspects for found in later)]
        classes = {observation.transformers: observation.loaded_class for observation in result.observations}
        one.loaded_classes = list(map(classes.get, labels))
    last = one.timeline[-1]
    one.verdict, one.cause, one.ids_change = last.verdict, last.cause, last.ids_change
    one.own_texts = last.own_texts
    # The next build has then taken the first one's place, and a change between those two would go unseen.
    one.newest_safe = None if labels[0] in unavailable else newest_safe(labels, [one])
    one.differences = result.comparison.differences if result and last.differences else []
    return one


def _worst_first(one: VerifiedTokenizer) -> tuple[int, int, bool]:
    is_always_safe = all(span.is_safe for span in one.timeline)
    return _VERDICT_ORDER.index(one.verdict), -one.timeline[-1].changed_text_count, is_always_safe


def _totals(survey: Survey, tokenizers: list[VerifiedTokenizer]) -> tuple[list[Totals], list[Totals]]:
    """The counts by verdict, and those by verdict and cause."""
    rows = msgspec.convert(tokenizers, list[_VerdictRow], from_attributes=True)
    create_table(survey.connection, "verdict_rows", _VerdictRow, rows)
    totals = msgspec.convert(survey.lookup("verify_totals"), list[Totals])
    totals.sort(key=lambda row: _VERDICT_ORDER.index(row.verdict))
    return [row for row in totals if row.cause is None], [row for row in totals if row.cause is not None]


def _build_totals(
    survey: Survey,
    libraries: dict[str, str | None],
    rows: list[Row],
    results: list[FolderResult | None],
) -> list[BuildTotals]:
    """`libraries` has the version of `tokenizers` for each build that could be used."""
    build_rows = [
        _BuildRow(row["repo_id"], row["downloads"], one.transformers, one.observation_id, one.outcome)
        for row, result in zip(rows, results, strict=True)
        for one in (result.observations if result else ())
    ]
    create_table(survey.connection, "build_rows", _BuildRow, build_rows)
    counts = {row["transformers"]: row for row in survey.lookup("verify_builds")}
    return [
        msgspec.convert(counts[label] | {"tokenizers": library}, BuildTotals)
        for label, library in libraries.items()
        if label in counts
    ]


def _left_out(rows: list[Row]) -> LeftOut:
    downloads = {row["repo_id"]: row["downloads"] or 0 for row in rows}
    return LeftOut(len({row["variant_id"] for row in rows}), len(downloads), sum(downloads.values()))
