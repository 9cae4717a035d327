"""From a selection of a crawl's tokenizers to the result of `verify`: chooses, loads and counts."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from tokcensus.compare.differences import ASPECTS
from tokcensus.compare.observer import Observer
from tokcensus.compare.plan import FolderToLoad, LoadPlan
from tokcensus.compare.results import FolderResult
from tokcensus.compare.texts import BUILT_IN_TEXTS
from tokcensus.crawl.loading import folders_to_load
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.query.catalog import lookup
from tokcensus.query.impact import choose, match
from tokcensus.query.sql import Row, create_table
from tokcensus.query.survey import Survey
from tokcensus.sources.local import NOTHING_FOUND
from tokcensus.store.observations import ObservationStore
from tokcensus.verify.missing_files import MissingFiles
from tokcensus.verify.result import (
    LEFT_OUT,
    BuildTotals,
    LeftOut,
    Totals,
    VerifiedTokenizer,
    VerifyResult,
    WhatWasCompared,
)

_VERDICT_ORDER = ("broken", "changed", "fixed", "unknown", "fails", "same")


@dataclass(frozen=True)
class TokenizerFilter:
    where: str | None = None
    findings: Sequence[str] = ()
    cover: float = 1


class _VerdictRow(msgspec.Struct):
    repo_id: str
    downloads: int | None
    verdict: str
    cause: str | None


class _BuildRow(msgspec.Struct):
    repo_id: str
    downloads: int | None
    position: int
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
    survey: Survey, folders: list[FolderToLoad], plan: LoadPlan, store: ObservationStore
) -> VerifyResult:
    """Loads the `folders` that `select` gave, and counts the verdicts."""
    found, loads_run = asyncio.run(_load(survey, folders, plan, store))
    rows = survey.rows("FROM verify_selection ORDER BY downloads DESC NULLS LAST, repo_id, subfolder")
    results = [found.get((row["repo_id"], row["subfolder"])) for row in rows]
    tokenizers = sorted(map(_tokenizer, rows, results), key=lambda one: _VERDICT_ORDER.index(one.verdict))
    verdicts, causes = _totals(survey, tokenizers)
    first, last = plan.builds[0], plan.builds[-1]
    aspects = {aspect for one in tokenizers for aspect in one.compared}
    return VerifyResult(
        snapshot_id=survey.manifest.snapshot_id,
        incomplete_reason=survey.manifest.incomplete_reason,
        unchecked=sum(one.is_unchecked for one in tokenizers),
        loads_run=loads_run,
        compared=WhatWasCompared(
            TOKENIZER_JSON if plan.is_against_file else first.label,
            last.label,
            first.tokenizers,
            last.tokenizers,
            [aspect for aspect in ASPECTS if aspect in aspects],
            len(BUILT_IN_TEXTS),
            len(plan.user_texts),
        ),
        left_out=_left_out([row for row in rows if row["why_not"] == LEFT_OUT]),
        verdicts=verdicts,
        causes=causes,
        versions=_build_totals(survey, plan, rows, results),
        tokenizers=tokenizers,
    )


async def _load(
    survey: Survey, folders: list[FolderToLoad], plan: LoadPlan, store: ObservationStore
) -> tuple[dict[tuple[str, str], FolderResult], int]:
    async with MissingFiles(survey.store, survey.manifest) as files:
        is_local = survey.manifest.scope.endpoint is None
        observer = Observer(plan, store, files.blobs.get, is_local=is_local, fetch_files=files.gather)
        results = await observer.observe(folders)
    places = ((folder.repo_id, folder.folder.subfolder) for folder in folders)
    return {
        place: result for place, result in zip(places, results, strict=True) if result
    }, observer.load_count


def _tokenizer(row: Row, result: FolderResult | None) -> VerifiedTokenizer:
    listed = msgspec.convert(row, VerifiedTokenizer)
    if result is None:
        return replace(listed, cause=row["why_not"], is_unchecked=row["why_not"] != LEFT_OUT)
    observations, comparison = result
    return replace(
        listed,
        verdict=comparison.verdict,
        cause=comparison.cause,
        ids_change=comparison.ids_change,
        is_unchecked=comparison.verdict in ("unknown", "fails"),
        compared=comparison.aspects,
        loaded_classes=[observation.loaded_class for observation in observations],
        differences=comparison.differences,
    )


def _totals(survey: Survey, tokenizers: list[VerifiedTokenizer]) -> tuple[list[Totals], list[Totals]]:
    """The counts by verdict, and those by verdict and cause."""
    rows = msgspec.convert(tokenizers, list[_VerdictRow], from_attributes=True)
    create_table(survey.connection, "verdict_rows", _VerdictRow, rows)
    totals = msgspec.convert(survey.lookup("verify_totals"), list[Totals])
    totals.sort(key=lambda row: _VERDICT_ORDER.index(row.verdict))
    return [row for row in totals if row.cause is None], [row for row in totals if row.cause is not None]


def _build_totals(
    survey: Survey, plan: LoadPlan, rows: list[Row], results: list[FolderResult | None]
) -> list[BuildTotals]:
    build_rows = [
        _BuildRow(row["repo_id"], row["downloads"], position, observation.observation_id, observation.outcome)
        for row, result in zip(rows, results, strict=True)
        for position, observation in enumerate(result.observations if result else ())
    ]
    create_table(survey.connection, "build_rows", _BuildRow, build_rows)
    return [
        msgspec.convert(row | {"transformers": build.label, "tokenizers": build.tokenizers}, BuildTotals)
        for row, build in zip(survey.lookup("verify_builds"), plan.builds, strict=False)
    ]


def _left_out(rows: list[Row]) -> LeftOut:
    downloads = {row["repo_id"]: row["downloads"] or 0 for row in rows}
    return LeftOut(len({row["variant_id"] for row in rows}), len(downloads), sum(downloads.values()))
