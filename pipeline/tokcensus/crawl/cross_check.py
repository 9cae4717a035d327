"""Asks the listing in other ways, since a walk that ends early looks just like one that is finished."""

from collections.abc import AsyncIterator

from tokcensus.crawl.clues import FAMILY_TAGS, family_tags, is_in_scope
from tokcensus.crawl.journal import Journal, query_key
from tokcensus.hub.client import HubClient
from tokcensus.hub.metadata import PAGE_SIZE, Listed, listing_page, listing_url
from tokcensus.store.manifest import Scope
from tokcensus.tasks import all_of


async def cross_check(client: HubClient, scope: Scope, journal: Journal) -> None:
    """Counts the repos that the walk of the whole listing, or of an author's, should have met and did not."""
    state = journal.state
    if not scope.reads_whole_listing or (scope.limit and "all" in scope.families):  # a top N has no end
        return
    tags = [] if scope.authors else family_tags(tuple(FAMILY_TAGS))
    was_listed: dict[str, bool] = {}

    async def ask(author: str | None, tag: str | None) -> None:
        async for row in _by_downloads(client, author, tag):
            if is_in_scope(row.repo, author) and (row.repo.created_at or "") < state.started_at:
                was_listed[row.repo.repo_id] = journal.was_listed(query_key(author, None), row)

    await all_of(ask(author, tag) for author in scope.authors or (None,) for tag in (None, *tags))
    state.cross_checked, state.missed_by_walk = len(was_listed), list(was_listed.values()).count(False)


async def _by_downloads(client: HubClient, author: str | None, tag: str | None) -> AsyncIterator[Listed]:
    """All of an author's or a tag's repos; of the whole Hub, only the first page."""
    url, seen = listing_url(client, tag, PAGE_SIZE, author), set[str]()
    while True:
        page = await listing_page(client, url, "")
        new = [row for row in page.rows if row.repo.repo_id not in seen]
        for row in new:
            seen.add(row.repo.repo_id)
            yield row
        if not (new and page.next_url and (author or tag)):
            return
        url = page.next_url
