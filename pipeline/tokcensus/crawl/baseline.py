"""Loads into the journal the earlier repos that a crawl should find again."""

from tokcensus.crawl.clues import tag_routes
from tokcensus.crawl.journal import Journal
from tokcensus.store.history import baseline
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest, Scope
from tokcensus.store.snapshots import read_statuses


def load_baseline(journal: Journal, store: Store, manifests: list[Manifest], scope: Scope) -> Manifest | None:
    chosen = baseline(manifests, scope)
    if chosen is None:
        return None
    rows = read_statuses(store, chosen)
    if not scope.covers(chosen.scope):
        routes = tag_routes(scope.families)
        rows = (row for row in rows if row[1] in routes)
    journal.set_baseline(rows)
    # A failure says nothing of a repo, so its last known state stands in.
    complete = baseline([manifest for manifest in manifests if manifest.is_complete], scope)
    if complete and complete != chosen:
        journal.fill_baseline_failures(read_statuses(store, complete))
    return chosen
