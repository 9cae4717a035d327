"""Reads what `check` was given into memory, with no store."""

from pathlib import Path
from typing import NamedTuple

from tokcensus.crawl.cached_repo import cache_note
from tokcensus.crawl.inputs import parse_repo
from tokcensus.crawl.local import find_inputs, read_input
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.files.records import Blob, Repo


class MemoryBlobs(dict[str, Blob]):
    def get(self, key: str, /) -> Blob:  # type: ignore[override]
        return self[key]

    def add(self, blob: Blob, /) -> None:
        self[blob.key] = blob


class Target(NamedTuple):
    repos: list[Repo]
    blobs: MemoryBlobs
    # On what was passed over, or read only in part.
    notes: list[str]


def read_target(target: str, *, exact: bool) -> Target:
    blobs = MemoryBlobs()
    repos: list[Repo] = []
    strays: list[Repo] = []
    if _is_path(target):
        for item in find_inputs([Path(target)]):
            repo, read = read_input(item, exact=exact)
            blobs.update({blob.key: blob for blob in read})
            # One stray file, or one model of a cache, must not keep the rest from being checked.
            (repos if repo.folders or item.files else strays).append(repo)
    else:
        repos.append(_fetch(target, blobs))
    for repo in repos or strays:
        if not repo.folders:
            is_named = repo.found_by == "named" and repo.status != "no_tokenizer"
            hint = " (and it is no local path)" if is_named else ""
            raise TokcensusError(f"cannot check {repo.repo_id}: {_cause(repo)}{hint}")
    notes = [f"not checked: {repo.repo_id}: {_cause(repo)}" for repo in strays]
    # A model with no tokenizer is checked only if there is nothing else.
    repos = [repo for repo in repos if repo.status == "ok"] or repos
    return Target(repos, blobs, notes + [note for repo in repos if (note := cache_note(repo))])


def _cause(repo: Repo) -> str:
    return repo.reason.removeprefix(f"{repo.repo_id}: ")


def _is_path(target: str) -> bool:
    """A mistyped path must not go to the network as a repo id."""
    path = Path(target)
    if "://" in target:
        return False
    looks_local = (
        target.startswith((".", "/", "~"))
        or path.name in names.KNOWN_FILES
        or path.suffix in (".json", ".txt")
    )
    return looks_local or path.exists()


def _fetch(target: str, blobs: MemoryBlobs) -> Repo:
    # Imported here: a local check has one second, and these take half of it.
    import asyncio

    from tokcensus.crawl.fetch import RepoFetcher
    from tokcensus.hub.client import HubClient
    from tokcensus.hub.metadata import Listed

    try:
        repo_id, _, revision = parse_repo(target).partition("@")
    except TokcensusError as error:
        raise TokcensusError(f"no such file or folder, and {error}") from None

    async def fetch() -> Repo:
        async with HubClient() as client:
            listed = Listed(Repo(repo_id, "named"), wanted_revision=revision or None)
            return (await RepoFetcher(client, blobs, reads_all=True).fetch(listed)).repo

    return asyncio.run(fetch())
