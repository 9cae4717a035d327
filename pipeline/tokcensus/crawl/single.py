"""Reads what `check` was given into memory, with no store."""

from pathlib import Path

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


def read_target(target: str, *, exact: bool) -> tuple[list[Repo], MemoryBlobs]:
    blobs = MemoryBlobs()
    if _is_path(target):
        repos = []
        for item in find_inputs([Path(target)]):
            repo, read = read_input(item, exact=exact)
            repos.append(repo)
            blobs.update({blob.key: blob for blob in read})
    else:
        repos = [_fetch(target, blobs)]
    for repo in repos:
        if not repo.folders:
            hint = (
                " (and it is no local path)"
                if repo.found_by == "named" and repo.status != "no_tokenizer"
                else ""
            )
            raise TokcensusError(
                f"cannot check {repo.repo_id}: {repo.reason.removeprefix(f'{repo.repo_id}: ')}{hint}"
            )
    # A model with no tokenizer is checked only if there is nothing else.
    return [repo for repo in repos if repo.status == "ok"] or repos, blobs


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
            return (await RepoFetcher(client, blobs).fetch(listed)).repo

    return asyncio.run(fetch())
