"""Fills the journal with the repos that a scope asks for."""

import asyncio
from collections.abc import Callable

from yarl import URL

from tokcensus.crawl.clues import family_tags, find_clue, is_in_scope, tag_clue
from tokcensus.crawl.cross_check import cross_check
from tokcensus.crawl.journal import Journal, query_key
from tokcensus.errors import TokcensusError
from tokcensus.files.records import Repo
from tokcensus.hub.client import HubClient
from tokcensus.hub.errors import RefusedError, TransientError
from tokcensus.hub.metadata import Listed, listing_page, listing_url, probe_listing
from tokcensus.resources import resource
from tokcensus.sources.repo_lists import read_repos_file
from tokcensus.store.manifest import Scope

# An empty page may be chance; so many in a row with nothing new mean paging that never ends.
_MAX_IDLE_PAGES = 10


async def discover(client: HubClient, scope: Scope, journal: Journal, on_page: Callable[[int], None]) -> None:
    state = journal.state
    if state.is_discovered:
        return
    if scope.source == "repos":
        _add_named(journal, scope.inputs, "named")
    else:
        try:
            await probe_listing(client)
            await _walk_all(client, scope, journal, on_page)
            await cross_check(client, scope, journal)
        except RefusedError as error:
            if state.cursors or scope.sample or scope.authors or error.http_status in (None, 429):
                state.listing_problem = f"the listing did not finish: {error}"
            else:
                state.uses_reference_repos = True
                state.listing_problem = (
                    f"{client.endpoint} refused the model listing (HTTP {error.http_status}), "
                    "so only the reference repos were surveyed"
                )
                _add_named(
                    journal, tuple(read_repos_file(resource("data/reference-repos.txt"))), "reference list"
                )
        except TransientError as error:
            state.listing_problem = f"the listing did not finish: {error}"
        journal.select_descendants()
        _refuse_unknown_authors(client, scope, journal)
        _add_named(journal, scope.inputs, "named")
    state.listed_count = journal.count()
    # Part of a listing is no frame to draw from, and an empty one is no crawl.
    if state.listing_problem and (scope.sample or not state.listed_count):
        raise TokcensusError(f"{state.listing_problem}; the same command tries again")
    if scope.sample:
        journal.keep_sample(scope.sample, scope.seed or 0)
    elif scope.limit and state.listed_count > scope.limit:
        journal.keep_most_downloaded(scope.limit)
        state.is_cut_at_limit = True
    state.is_discovered = True
    journal.commit()


def _refuse_unknown_authors(client: HubClient, scope: Scope, journal: Journal) -> None:
    """The Hub answers a mistyped name with an empty listing."""
    state = journal.state
    for author in scope.authors:
        if not (state.listing_problem or state.seen.get(query_key(author, None))):
            journal.clear()  # or the next try would take the listing for done
            hint = "" if scope.sees_private else "; private models need a token"
            raise TokcensusError(
                f"{client.endpoint} lists no model of {author}. Check the name and its capitals{hint}"
            )


def _add_named(journal: Journal, specs: tuple[str, ...], found_by: str) -> None:
    for spec in specs:
        repo_id, _, revision = spec.partition("@")
        if revision:  # it takes the place of the head that an author's listing gave
            journal.remove(repo_id)
        journal.add(Listed(Repo(repo_id, found_by), wanted_revision=revision or None))


async def _walk_all(
    client: HubClient, scope: Scope, journal: Journal, on_page: Callable[[int], None]
) -> None:
    tags = [None] if scope.reads_whole_listing else family_tags(scope.families)
    # One query's failure lets the others finish, so that an incomplete crawl still covers all it can.
    authors = scope.authors or (None,)
    walks = (_walk(client, scope, journal, author, tag, on_page) for author in authors for tag in tags)
    for outcome in await asyncio.gather(*walks, return_exceptions=True):
        if outcome is not None:
            raise outcome


async def _walk(
    client: HubClient,
    scope: Scope,
    journal: Journal,
    author: str | None,
    tag: str | None,
    on_page: Callable[[int], None],
) -> None:
    state, query = journal.state, query_key(author, tag)
    classifies = tag is None and "all" not in scope.families
    top = None if classifies else scope.limit
    start = listing_url(client, tag, top, author)
    saved = state.cursors.get(query, "")
    url = (
        None if saved is None else URL(f"{start.with_query(None)}?{saved}", encoded=True) if saved else start
    )
    is_resumed = bool(saved)
    idle_pages = 0
    while url is not None:
        try:
            page = await listing_page(client, url, "author" if author else f"tag {tag}" if tag else "listing")
        except RefusedError as error:
            if not (is_resumed and error.http_status == 400):
                raise
            url, is_resumed = start, False  # the saved cursor has expired
            journal.restart_query(query)
            continue
        url, is_resumed = page.next_url, False
        rows = [listed for listed in page.rows if is_in_scope(listed.repo, author)]
        for listed in rows:
            _add_row(journal, listed, scope.families, tag)
        new_rows = journal.count_new_rows(query, rows)
        state.seen[query] = state.seen.get(query, 0) + new_rows
        state.rows_without_id[query] = state.rows_without_id.get(query, 0) + page.rows_without_id
        if classifies:
            state.bare_rows += sum(listed.is_bare for listed in rows)
        if top and url is not None and state.seen[query] >= top:
            url, state.is_cut_at_limit = None, True
        state.cursors[query] = None if url is None else url.raw_query_string
        on_page(sum(state.seen.values()))
        journal.commit()
        idle_pages = 0 if new_rows else idle_pages + 1
        if url is not None and idle_pages >= _MAX_IDLE_PAGES:
            raise TransientError(f"{idle_pages} pages in a row brought no new repo")


def _add_row(journal: Journal, listed: Listed, families: tuple[str, ...], tag: str | None) -> None:
    if tag:  # by the row and not by the query, since the queries race
        listed.repo.found_by = tag_clue(listed, families) or listed.repo.found_by
        journal.add(listed)
    elif "all" in families:
        journal.add(listed)
    elif clue := find_clue(listed, families):
        listed.repo.found_by = clue
        journal.add(listed)
    elif listed.repo.base_model and not listed.model_type:
        listed.repo.found_by = "base model"
        journal.add(listed, is_selected=False)
