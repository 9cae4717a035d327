"""From a selection of tokenizers to the result of `verify`: chooses the cases, runs them, and counts."""

import asyncio
import json
import math
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tokcensus.builds.workers import Limits, WorkerPool
from tokcensus.compare.differences import ASPECTS
from tokcensus.compare.samples import BUILT_IN_TEXTS
from tokcensus.query.catalog import lookup
from tokcensus.query.database import add_verifications
from tokcensus.query.impact import choose, match
from tokcensus.query.sql import Row, create_table
from tokcensus.query.survey import Survey
from tokcensus.sources.local import NOTHING_FOUND
from tokcensus.store.verifications import Verification
from tokcensus.verify.case import Plan
from tokcensus.verify.loners import find_loners
from tokcensus.verify.run import Job, Run


@dataclass(frozen=True)
class Wanted:
    where: str | None = None
    findings: Sequence[str] = ()
    cover: float = 1
    # The user named the crawl's inputs, so one that was not read counts whatever `where` says.
    has_named_inputs: bool = False

    @property
    def has_unread_repos(self) -> bool:
        return self.has_named_inputs or (self.where is None and not self.findings)


class _Loner(msgspec.Struct):
    repo_id: str
    subfolder: str


def select(survey: Survey, wanted: Wanted) -> list[Row]:
    """Settles which tokenizers `audit` is about, and gives those that can be loaded.

    It is done once, since a predicate may read a column that the results change.
    """
    return survey.lookup("verify_members", match(survey, wanted.where, wanted.findings))


def audit(
    survey: Survey, wanted: Wanted, members: list[Row], plan: Plan, limits: Limits, deadline: float = math.inf
) -> Row:
    """`deadline` is on the monotonic clock. Cases that are not begun by then are `unknown`."""
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch, asyncio.Runner() as runner:
        crew = WorkerPool(Path(scratch), limits)
        try:
            loners = runner.run(find_loners(survey, members, plan.distinct_builds, crew))
            _choose_cases(survey, wanted.cover, msgspec.convert(loners, list[_Loner]))
            _gather_results(survey, plan)
            jobs, run = _jobs(survey, plan), Run(survey, plan, crew)
            runner.run(run.all(jobs, deadline))
        finally:
            runner.run(crew.stop())
    if jobs:
        add_verifications(survey.connection, survey.store, survey.manifest)
        _gather_results(survey, plan)
    return _result(survey, wanted, plan, run.loads_run)


def _keep(survey: Survey, name: str, **parameters: object) -> None:
    """A lookup's rows, as a table of its name for later lookups to read."""
    survey.rows(f"CREATE OR REPLACE TEMPORARY TABLE {name} AS {lookup(name).over({})}", parameters or None)


def _choose_cases(survey: Survey, cover: float, loners: list[_Loner]) -> None:
    create_table(survey.connection, "loners", _Loner, loners)
    _keep(survey, "verify_cases")
    cases = "SELECT * REPLACE (case_id AS variant_id) FROM verify_cases"
    choose(survey, cases, cover, "covering_cases")
    choose(survey, cases, 1, "ranked_cases")
    _keep(survey, "verify_inputs")


def _gather_results(survey: Survey, plan: Plan) -> None:
    ids, labels = [build.id for build in plan.builds], [build.label for build in plan.builds]
    _keep(survey, "verify_results", build_ids=ids, labels=labels, **plan.keys)
    ends = {name: plan.ends[name] for name in ("before_id", "after_id")}
    _keep(survey, "verify_comparisons", **ends, **plan.keys)


def _jobs(survey: Survey, plan: Plan) -> list[Job]:
    cached: defaultdict[str, dict[str, Verification]] = defaultdict(dict)
    for row in survey.rows("SELECT * EXCLUDE (sentinel_ids, tag_ids, encodings) FROM verify_results"):
        result = msgspec.convert(row, Verification)
        lacks_slow = plan.tries_slow and result.outcome == "loads" and result.slow_behaviour_id is None
        if result.is_settled and not lacks_slow:
            cached[row["case_id"]][result.build_id] = result
    return [
        (row, cached[row["case_id"]])
        for row in survey.lookup("verify_jobs")
        if not row["is_compared"] or len(cached[row["case_id"]]) < len(plan.distinct_builds)
    ]


def _result(survey: Survey, wanted: Wanted, plan: Plan, loads_run: int) -> Row:
    rows = {"verdict_rows": lookup("verify_tokenizers").over({})}
    given: Row = {"has_unread_repos": wanted.has_unread_repos, "nothing_found": NOTHING_FOUND}
    given["named"] = [name.partition("@")[0].lower() for name in survey.manifest.scope.inputs]
    tokenizers = survey.rows(rows["verdict_rows"], given)
    differences = {text: json.loads(text) for text in {row["differences"] for row in tokenizers}}
    compared = {aspect for row in tokenizers for aspect in row["compared"]}
    surprises = survey.lookup("verify_surprises")
    totals = survey.lookup("verify_totals", rows, **given)
    libraries = {build.label: build.tokenizers for build in plan.builds}
    return {
        "snapshot_id": survey.manifest.snapshot_id,
        "incomplete_reason": survey.manifest.incomplete_reason,
        "unchecked": sum(row["is_unchecked"] for row in tokenizers),
        "loads_run": loads_run,
        "compared": {
            "before": plan.ends["before"],
            "after": plan.ends["after"],
            "before_tokenizers": plan.builds[0].tokenizers,
            "after_tokenizers": plan.builds[-1].tokenizers,
            "aspects": [aspect for aspect in ASPECTS if aspect in compared],
            "built_in_texts": len(BUILT_IN_TEXTS),
            "your_texts": len(plan.user_texts),
        },
        "left_out": survey.lookup("verify_left_out")[0],
        "verdicts": [row for row in totals if row["is_total"]],
        "causes": [row for row in totals if not row["is_total"]],
        "versions": [
            row | {"tokenizers": libraries[row["transformers"]]} for row in survey.lookup("verify_summary")
        ],
        "tokenizers": [row | {"differences": differences[row["differences"]]} for row in tokenizers],
        "differences": [row for row in surprises if row["differs_in"]],
        "mispredictions": [row for row in surprises if row["mispredicted_under"]],
        "undecided": [row for row in surprises if row["is_undecided"]],
    }
