"""Notices when a finished crawl looks more like a misbehaving endpoint than like the Hub.

Each single reply can be true: a repo can be deleted, and a listing can end. It is their number that is not
to be believed.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tokcensus.crawl.clues import UNLISTED_FILES
from tokcensus.crawl.journal import Journal
from tokcensus.files.records import Repo, Status
from tokcensus.store.manifest import Kind, Manifest, Scope

# Up to so many repos may meet the same fate by chance.
_FEW = 10
_UNREAD = ("no_tokenizer", "gated", "disabled", "gone", "lost_file")


class Collapse(NamedTuple):
    reason: str
    # The statuses that it puts in doubt; none if it is the listing that is in doubt.
    statuses: tuple[Status, ...] = ()


@dataclass
class _Tally:
    """This crawl's repos, held against those of the baseline."""

    statuses: Counter[str] = field(default_factory=Counter)
    # Repos that the baseline has and that are listed again, by how the baseline found them.
    found_again: Counter[str] = field(default_factory=Counter)
    # Repos whose result differs from the baseline's in commit or status, by status.
    # A refusal that the listing foretold is left out.
    fresh: Counter[str] = field(default_factory=Counter)
    # Repos that gave a tokenizer in the baseline, by their status now.
    once_read: Counter[str] = field(default_factory=Counter)


def find_collapses(journal: Journal, scope: Scope, kind: Kind, baseline: Manifest | None) -> list[Collapse]:
    """The journal holds the baseline's repos."""
    tally, announced = _Tally(), journal.announced_refusals()
    for repo, before in journal.results_with_baseline():
        tally.statuses[repo.status] += 1
        is_same = before is not None and (before.revision, before.status) == (repo.revision, repo.status)
        if not is_same and repo.repo_id not in announced:
            tally.fresh[repo.status] += 1
        if before is not None and before.status != "gone":
            tally.found_again[before.found_by] += 1
        if before is not None and before.status == "ok":
            tally.once_read[repo.status] += 1
    is_listed = scope.source == "listing" and journal.state.listing_problem is None
    reason = _listing_collapse(journal, scope, kind, baseline, tally) if is_listed else None
    refusal = _named_refusal(tally) if kind == "named" else _listed_refusal(tally, journal.state.served_count)
    found = (Collapse(reason) if reason else None, refusal or _unread_collapse(tally))
    return [collapse for collapse in found if collapse]


def doubted(repo: Repo, collapses: list[Collapse]) -> Repo:
    """A status in doubt becomes a failure, so that it is no deletion and is asked about again."""
    if any(repo.status in collapse.statuses for collapse in collapses):
        return repo.ended("failed", f"too many repos gave this answer to trust it: {repo.reason}")
    return repo


def _listing_collapse(
    journal: Journal, scope: Scope, kind: Kind, baseline: Manifest | None, tally: _Tally
) -> str | None:
    state = journal.state
    nameless = sum(state.rows_without_id.values())
    rows = nameless + sum(state.seen.values())
    if nameless > rows / 1000:
        return f"{nameless:,} of the listing's {rows:,} rows had no id"
    if not state.listed_count:
        return "the listing held no repo"
    # A few old repos are made public, or get their tag, while any long walk goes on.
    if state.missed_by_walk > state.cross_checked / 1000:
        return (
            f"the listing ended without {state.missed_by_walk:,} of the {state.cross_checked:,} repos "
            "that other queries of it give"
        )
    if baseline is None:
        return None
    routes = journal.baseline_routes()
    if kind == "sample":
        before = routes.total() if baseline.kind == "census" else baseline.listed_count
        now = state.listed_count
        if baseline.kind != "top" and _is_many(before - now, before):
            return f"the listing held {now:,} repos, against {before:,} in {baseline.snapshot_id}"
        return None
    del routes[UNLISTED_FILES]
    missing = (routes - tally.found_again).total()
    if kind == "census" and _is_many(missing, routes.total()):
        return f"{missing:,} of the {routes.total():,} repos of {baseline.snapshot_id} are no longer listed"
    # One query that comes back empty can hide behind the others, in a top N above all.
    if kind == "census" or baseline.scope == scope:
        for route, count in routes.most_common():
            if count > _FEW and not tally.found_again[route]:
                return f"none of the {count:,} repos that {baseline.snapshot_id} found by {route} is listed"
    return None


def _named_refusal(tally: _Tally) -> Collapse | None:
    """A list of names may well be stale, so only the repos that were read before count."""
    gone, total = tally.once_read["gone"], tally.statuses.total()
    if _is_many(gone, total):
        return Collapse(f"{gone:,} of {total:,} repos answered as if deleted", ("gone",))
    return None


def _listed_refusal(tally: _Tally, served_count: int) -> Collapse | None:
    """A repo that was listed as open moments ago should still be so."""
    refusals: dict[Status, str] = {"gone": "deleted", "gated": "gated", "disabled": "disabled"}
    met = {status: word for status, word in refusals.items() if tally.fresh[status]}
    refused = sum(tally.fresh[status] for status in met)
    asked = refused + served_count
    if _is_many(refused, asked):
        as_if = " or ".join(met.values())
        return Collapse(
            f"{refused:,} of the {asked:,} repos asked for a file answered as if {as_if}", (*met,)
        )
    return None


def _unread_collapse(tally: _Tally) -> Collapse | None:
    fresh, total = tally.fresh.total(), tally.statuses.total()
    if (lost := tally.fresh["lost_file"]) > max(_FEW, fresh / 100):
        return Collapse(f"the Hub's file storage refused {lost:,} repos", ("lost_file",))
    unread = sum(tally.once_read[status] for status in _UNREAD)
    if unread > max(_FEW, tally.once_read.total() / 10):
        reason = (
            f"{unread:,} of the {tally.once_read.total():,} repos that had a tokenizer no longer give one"
        )
        return Collapse(reason, ("gone", "no_tokenizer"))
    unexplained = sum(tally.fresh[status] for status in _UNREAD if status != "gated")
    if not tally.statuses["ok"] and unexplained > _FEW:
        return Collapse(f"none of the {total:,} repos gave a tokenizer", ("gone", "no_tokenizer"))
    return None


def _is_many(count: int, total: int) -> bool:
    """Over a tenth, unless that is only a few; or most of a small crawl."""
    return count > max(_FEW, total / 10) or count > max(2, total / 2)
