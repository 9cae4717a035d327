"""Fills the journal with the repos that a scope asks for."""

import asyncio
import re
from collections.abc import Callable

from yarl import URL

from tokcensus.crawl.inputs import read_repos_file
from tokcensus.crawl.journal import Journal
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.files.records import Repo
from tokcensus.hub.client import HubClient
from tokcensus.hub.errors import RefusedError, TransientError
from tokcensus.hub.metadata import Listed, listing_page, listing_url, probe_listing
from tokcensus.resources import resource
from tokcensus.store.manifest import Scope

FAMILY_TAGS = {
    "t5": (
        *("t5", "mt5", "umt5", "longt5", "switch_transformers", "pix2struct", "udop", "pop2piano"),
        *("t5gemma", "t5gemma2", "byt5", "myt5"),
    ),
    # The model type that Donut shares with TrOCR and Nougat; only the files tell them apart.
    "donut": ("vision-encoder-decoder", "donut"),
}
_NAME_HINTS = {"t5": re.compile(r"t5|ul2", re.IGNORECASE), "donut": re.compile(r"donut", re.IGNORECASE)}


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
        except RefusedError as error:
            if state.cursors or scope.sample or error.http_status in (None, 429):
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


def _add_named(journal: Journal, specs: tuple[str, ...], found_by: str) -> None:
    for spec in specs:
        repo_id, _, revision = spec.partition("@")
        journal.add(Listed(Repo(repo_id, found_by), wanted_revision=revision or None))


async def _walk_all(
    client: HubClient, scope: Scope, journal: Journal, on_page: Callable[[int], None]
) -> None:
    is_whole = "all" in scope.families or scope.discovery == "complete"
    tags = [None] if is_whole else [tag for family in scope.families for tag in FAMILY_TAGS[family]]
    # One query's failure lets the others finish, so that an incomplete crawl still covers all it can.
    walks = (_walk(client, scope, journal, tag, on_page) for tag in tags)
    for outcome in await asyncio.gather(*walks, return_exceptions=True):
        if outcome is not None:
            raise outcome


async def _walk(
    client: HubClient, scope: Scope, journal: Journal, tag: str | None, on_page: Callable[[int], None]
) -> None:
    state, query = journal.state, tag or ""
    classifies = tag is None and "all" not in scope.families
    top = None if classifies else scope.limit
    start = listing_url(client, tag, top)
    saved = state.cursors.get(query, "")
    url = (
        None if saved is None else URL(f"{start.with_query(None)}?{saved}", encoded=True) if saved else start
    )
    is_resumed = bool(saved)
    visited: set[URL] = set()
    while url is not None:
        visited.add(url)
        try:
            rows, url = await listing_page(client, url, f"tag {tag}" if tag else "listing")
        except RefusedError as error:
            if not (is_resumed and error.http_status == 400):
                raise
            url, is_resumed, state.seen[query] = start, False, 0  # the saved cursor has expired
            visited.clear()
            continue
        if url in visited:
            raise TransientError("its pages go round in a circle")
        is_resumed = False
        public = [listed for listed in rows if not listed.is_private]
        for listed in public:
            if not classifies:
                if tag:  # by the row and not by the query, since the queries race
                    listed.repo.found_by = _tag_clue(listed, scope.families) or listed.repo.found_by
                journal.add(listed)
            elif clue := _clue(listed, scope.families):
                listed.repo.found_by = clue
                journal.add(listed)
            elif listed.repo.base_model and not listed.model_type:
                listed.repo.found_by = "base model"
                journal.add(listed, is_selected=False)
        state.seen[query] = state.seen.get(query, 0) + len(public)
        if top and url is not None and state.seen[query] >= top:
            url, state.is_cut_at_limit = None, True
        state.cursors[query] = None if url is None else url.raw_query_string
        journal.commit()
        on_page(sum(state.seen.values()))


def _tag_clue(listed: Listed, families: tuple[str, ...]) -> str | None:
    tags = (tag for family in families for tag in FAMILY_TAGS[family])
    return next((f"tag {tag}" for tag in tags if tag in listed.tags or tag == listed.model_type), None)


def _clue(listed: Listed, families: tuple[str, ...]) -> str | None:
    """Why a row of the whole listing is a candidate. Its files decide the family later."""
    if clue := _tag_clue(listed, families):
        return clue
    folders = names.tokenizer_folders(listed.files or {})
    root = folders.get("", {})
    if "t5" in families:
        for folder, files in folders.items():
            if names.text_encoder_path(folder) and names.MERGES not in files:  # merges.txt means CLIP
                return "pipeline folder"
        if any(names.SPIECE_MODEL in files for files in folders.values()):
            return "spiece.model"
    if root and names.MODEL_CONFIG not in root and names.ADAPTER_CONFIG not in root:
        return "tokenizer only"
    # Old cards name their base by an alias such as "t5-small", which no listed id equals.
    named = f"{listed.repo.repo_id} {listed.repo.base_model or ''}"
    if (folders or listed.files is None) and any(_NAME_HINTS[family].search(named) for family in families):
        return "base model" if listed.repo.base_model else "name"
    return None
