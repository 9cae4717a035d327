"""Fetches the bases that a crawl's repos declare and that lie outside it, and then their bases."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from tokcensus.facts.declared_bases import DeclarationReader, DeclaredBase
from tokcensus.files.records import Repo
from tokcensus.hub.download import BlobSink
from tokcensus.hub.errors import StopCrawlError
from tokcensus.hub.metadata import Listed
from tokcensus.sources.hub_repo import RepoFetcher
from tokcensus.sources.reuse import is_held
from tokcensus.store.layout import BASES, Store
from tokcensus.store.snapshots import read_repos
from tokcensus.tasks import all_of

# Each round goes one base further back, or on to a folder's next declaration.
_MOST_ROUNDS = 10
# So many bases in a row that exhaust their retries mean an outage.
_OUTAGE_STREAK = 20

# The repo ids that one folder declares, the most trusted first.
Declared = tuple[str, ...]


def earlier_bases(store: Store, endpoint: str | None) -> dict[str, Repo]:
    """The last copy that was read of each, by its declared name in lower case."""
    crawls = (manifest for manifest in store.whole_manifests() if manifest.scope.endpoint == endpoint)
    return {
        base.found_by.lower(): base for crawl in crawls for base in read_repos(store, crawl, prefix=BASES)
    }


async def fetch_bases(
    crawled: Callable[[], Iterable[Repo]],
    fetcher: RepoFetcher,
    blobs: BlobSink,
    earlier: Mapping[str, Repo],
    workers: int,
) -> list[Repo]:
    """Gives a row for each name that was tried, with that name in `found_by`. No failure stops the crawl."""

    def or_earlier(base: Repo) -> Repo:
        """A failure says nothing of a base, and must not take it away from all that declare it."""
        last = earlier.get(base.found_by.lower())
        return last if base.status == "failed" and last and is_held(last, blobs) else base

    reader = DeclarationReader(blobs.get)
    declared: set[Declared] = set()
    # By name in lower case, since the Hub ignores case. Of the crawl's millions, only the declared are here.
    has_tokenizer: dict[str, bool] = {}
    bases: list[Repo] = []
    declaring = crawled()
    for _ in range(_MOST_ROUNDS):
        new = {names for repo in declaring for names in _declared_by(repo, reader)} - declared
        declared |= new
        if named := {name.lower() for names in new for name in names} - has_tokenizer.keys():
            met = (repo for repo in crawled() if repo.repo_id.lower() in named)
            has_tokenizer |= {repo.repo_id.lower(): repo.status == "ok" for repo in met}
        untried = filter(None, (_next_to_try(names, has_tokenizer) for names in sorted(declared)))
        if not (wanted := {name.lower(): name for name in untried}):
            break
        declaring = list(map(or_earlier, await _fetch_all(sorted(wanted.values()), fetcher, workers)))
        for base in declaring:
            has_tokenizer |= dict.fromkeys((base.found_by.lower(), base.repo_id.lower()), base.status == "ok")
            bases.append(base)
    return sorted(bases, key=lambda base: (base.repo_id, base.found_by))


def _declared_by(repo: Repo, reader: DeclarationReader) -> Iterator[Declared]:
    card = [DeclaredBase(repo.base_model, None)] if repo.base_model else []
    for folder in repo.folders:
        if folder.has_tokenizer and not folder.is_copy:
            names = (base.repo_id for base in [*card, *reader.in_files(folder)])
            yield tuple(name for name in names if name and name.lower() != repo.repo_id.lower())


def _next_to_try(names: Declared, has_tokenizer: dict[str, bool]) -> str | None:
    """A less trusted name costs a request only once those before it have turned out to be of no use."""
    first = next((name for name in names if has_tokenizer.get(name.lower(), True)), None)
    return None if first is None or first.lower() in has_tokenizer else first


async def _fetch_all(names: list[str], fetcher: RepoFetcher, workers: int) -> list[Repo]:
    results = {name: Repo(name, name) for name in names}
    pending, streak = iter(names), 0

    async def work() -> None:
        nonlocal streak
        for name in pending:
            if streak >= _OUTAGE_STREAK:
                return
            try:
                # A base that only this token can read would show in what is shared.
                fetched = await fetcher.fetch(Listed(Repo(name, name)), only_if_open=True)
                results[name], streak = fetched.repo, streak + 1 if fetched.is_exhausted else 0
            except StopCrawlError:
                streak = _OUTAGE_STREAK

    await all_of(work() for _ in range(workers))
    return list(results.values())
