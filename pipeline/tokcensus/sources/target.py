"""Reads what `check` was given into memory, with no store."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.files.records import Blob, Folder, Reading, Repo
from tokcensus.files.sections import split
from tokcensus.sources.cache_layout import model_at
from tokcensus.sources.cached_repo import cache_note
from tokcensus.sources.local import LocalInput, find_inputs, read_input
from tokcensus.sources.repo_names import parse_repo


class MemoryBlobs(dict[str, Blob]):
    def get(self, key: str, /) -> Blob:  # type: ignore[override]
        return self[key]

    def add(self, blob: Blob, /) -> None:
        self[blob.key] = blob

    def sections(self, hint: str, /) -> Iterator[bytes]:
        return (
            section.data for blob in self.values() for section in split(blob.data) if section.hint == hint
        )


class Location(NamedTuple):
    repo: Repo
    subfolder: str
    # Its folder, or its one file. None for a repo on the Hub.
    on_disk: Path | None
    # Where it lies within what the user named.
    place: Path
    # The same as the user would type it.
    typed: str
    # For a repo on the Hub or in a cache: the branch, tag, pull request or commit that was asked for.
    ref: str = "main"

    @property
    def hub_name(self) -> str | None:
        return None if self.repo.found_by == "path" else self.repo.repo_id.partition("@")[0]

    @property
    def hub_spec(self) -> str | None:
        """As `check` and `fix` take it."""
        return self.hub_name and self.hub_name + f"@{self.ref}" * (self.ref != "main")


class Target(NamedTuple):
    typed: str
    repos: list[Repo]
    blobs: MemoryBlobs
    # On what was passed over, or read only in part.
    notes: list[str]
    # By repo id; a repo on the Hub has none.
    inputs: dict[str, LocalInput]
    # Folders that could not be read, and may hold a tokenizer.
    unread: list[Repo]

    @property
    def folders(self) -> list[tuple[Location, Folder]]:
        return [(self.whereabouts(repo, f.subfolder), f) for repo in self.repos for f in repo.folders]

    def files(self, folder: Folder) -> dict[str, bytes]:
        """Those that were read whole."""
        return {ref.name: self.blobs[ref.blob].data for ref in folder.files if ref.blob and ref.is_whole}

    def whereabouts(self, repo: Repo, subfolder: str) -> Location:
        item = self.inputs.get(repo.repo_id)
        on_disk, place = item and item.origin / subfolder, Path(subfolder)
        if on_disk and item and (item.cached is None or len(self.repos) > 1):
            place = Path(os.path.relpath(on_disk, self.typed))
        if item is None:
            ref = parse_repo(self.typed).partition("@")[2]
        else:
            ref = (item.cached.ref or item.cached.commit or "") if item.cached else ""
        return Location(repo, subfolder, on_disk, place, str(Path(self.typed, place)), ref or "main")


def read_target(target: str, *, exact: bool, verb: str = "check", with_subfolders: bool = True) -> Target:
    blobs = MemoryBlobs()
    repos: list[Repo] = []
    strays: list[Repo] = []
    inputs: dict[str, LocalInput] = {}
    if _is_path(target):
        found = find_inputs([Path(target)], every_commit=with_subfolders, with_subfolders=with_subfolders)
        inputs = {item.repo_id: item for item in found}
        for item in inputs.values():
            repo, read = read_input(item, exact=exact)
            blobs.update({blob.key: blob for blob in read})
            # One stray file, or one model of a cache, must not keep the rest from being checked.
            (repos if repo.folders else strays).append(repo)
    else:
        repos.append(_fetch(target, blobs, "exact" if exact else "repaired"))
    for repo in repos or strays:
        if not repo.folders:
            is_named = repo.found_by == "named" and repo.status != "no_tokenizer"
            hint = " (and it is no local path)" if is_named else ""
            raise TokcensusError(f"cannot {verb} {repo.repo_id}: {_cause(repo)}{hint}")
    notes = [f"not checked: {repo.repo_id}: {_cause(repo)}" for repo in strays]
    # A model with no tokenizer is checked only if there is nothing else.
    repos = [repo for repo in repos if repo.status == "ok"] or repos
    notes += (note for repo in repos if (note := cache_note(repo)))
    return Target(target, repos, blobs, notes, inputs, [repo for repo in strays if repo.status == "failed"])


class OneTokenizer(NamedTuple):
    # As the user would type it.
    name: str
    where: Location
    folder: Folder
    blobs: MemoryBlobs


def has_own_files(folder: Path, sought: Sequence[str] = (*names.TOKENIZER_FILES, names.MODEL_CONFIG)) -> bool:
    return any(os.path.isfile(folder / name) for name in sought)  # noqa: PTH113 (pathlib raises for odd names)


def read_one_tokenizer(target: str, verb: str, *, may_lack_tokenizer: bool = False) -> OneTokenizer:
    """The tokenizer of the folder or repo itself, or else its only one."""
    path = Path(target)
    is_own = has_own_files(path) if may_lack_tokenizer else has_own_files(path, names.TOKENIZER_FILES)
    read = read_target(target, exact=True, verb=verb, with_subfolders=not (is_own or model_at(path)))
    if read.unread:
        raise TokcensusError(f"cannot {verb} {read.unread[0].repo_id}: {_cause(read.unread[0])}")
    found = [one for one in read.folders if one[1].has_tokenizer or may_lack_tokenizer]
    if not found:
        raise TokcensusError(f"cannot {verb} {target}: it holds no tokenizer files")
    chosen = [one for one in found if one[0].place == Path()] or found
    (where, folder), *others = chosen
    if folder.reading == "single":
        raise TokcensusError(f"cannot {verb} {target}: a load needs the tokenizer's whole folder")
    if others:
        places = ", ".join(str(one.place) for one, _ in chosen[:5]) + ", …" * (len(chosen) > 5)
        advice = "name one of them" if where.on_disk else "download it, and name one of them"
        raise TokcensusError(f"cannot {verb} {target}: it has {len(chosen)} tokenizers ({places}); {advice}")
    return OneTokenizer(target if where.place == Path() else where.typed, where, folder, read.blobs)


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


def _fetch(target: str, blobs: MemoryBlobs, reading: Reading) -> Repo:
    # Imported here: a local check has one second, and these take half of it.
    import asyncio

    from tokcensus.hub.client import HubClient
    from tokcensus.hub.metadata import Listed
    from tokcensus.sources.hub_repo import RepoFetcher

    try:
        repo_id, _, revision = parse_repo(target).partition("@")
    except TokcensusError as error:
        raise TokcensusError(f"no such file or folder, and {error}") from None

    async def fetch() -> Repo:
        async with HubClient() as client:
            listed = Listed(Repo(repo_id, "named"), wanted_revision=revision or None)
            return (await RepoFetcher(client, blobs, reading=reading).fetch(listed)).repo

    return asyncio.run(fetch())


def hub_file_names(where: Location) -> list[str]:
    """All that the tokenizer's folder holds on the Hub. Empty if the Hub does not say."""
    import asyncio

    from tokcensus.hub.client import HubClient
    from tokcensus.hub.errors import EmptyRepoError, RefusedError, TransientError
    from tokcensus.hub.metadata import folder_listing

    async def listing() -> list[str]:
        async with HubClient() as client:
            return await folder_listing(client, where.repo, where.subfolder)

    try:
        return asyncio.run(listing())
    except (EmptyRepoError, RefusedError, TransientError):
        return []
