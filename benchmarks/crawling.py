"""The crawler against the baseline, and at scale."""

import compileall
import random
import statistics
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import tokcensus
from benchmarks.measure import (
    NO_REFERENCE_FOLDERS,
    baseline,
    crawl,
    crawl_arguments,
    environment,
    folder_bytes,
    python,
    report,
    unpack_reference_folders,
)
from tests.helpers import ROOT
from tests.hub_server import FakeHub
from tests.hub_server.population import declare_bases, population
from tests.hub_server.server import FAULTS

REPOS = 500
QUOTAS = {"api": 60, "resolvers": 300}
# The commit whose CPU time on the reference folders is the baseline.
EARLIER_RELEASE = "8825a47"


def change_some(hub: FakeHub, share: float = 0.02) -> None:
    """Half of the changes edit the card and half the tokenizer; every download count moves."""
    chance = random.Random(1)
    repos = list(hub.repos.values())
    for number, repo in enumerate(chance.sample(repos, round(len(repos) * share))):
        config = repo.files["tokenizer_config.json"].read().replace(b"{", b'{"edit": %d,' % number, 1)
        repo.commit({"README.md": b"edited"} if number % 2 else {"tokenizer_config.json": config})
    for repo in repos:
        repo.downloads += chance.randrange(50)


def cold(scratch: Path) -> None:
    with FakeHub(population(REPOS)[0], latency=0.05) as hub:
        rounds = [(baseline(hub), crawl(hub, scratch / f"store-{number}")) for number in range(3)]
    theirs, ours = (statistics.median(run.seconds for run in side) for side in zip(*rounds, strict=True))
    report(
        "Cold, 50 ms: time",
        f"{theirs / ours:.1f}x ({ours:.1f} s against {theirs:.1f} s)",
        "4x",
        theirs >= 4 * ours,
    )
    naive, run = rounds[0]
    each = f"{run.bytes / REPOS / 1e3:.1f} kB against {naive.bytes / REPOS / 1e6:.2f} MB a repo"
    figure = f"{naive.bytes / run.bytes:.0f}x ({each})"
    report("Cold, 50 ms: bytes", figure, "20x", naive.bytes >= 20 * run.bytes)
    report(
        "Cold: file requests a repo",
        f"{run.file_requests / REPOS:.1f} against {naive.file_requests / REPOS:.1f}",
    )


def reference_folders(scratch: Path) -> None:
    """The CPU time of crawling real folders from disk, against that of an earlier release."""
    case = "Reference folders from disk: CPU"
    if not (folders := unpack_reference_folders(scratch)):
        return report(case, NO_REFERENCE_FOLDERS)
    source = scratch / "source.tar"
    if subprocess.run(
        ["git", "archive", "-o", source, EARLIER_RELEASE], cwd=ROOT, capture_output=True
    ).returncode:
        return report(case, f"skipped: this checkout lacks the commit {EARLIER_RELEASE}")
    with tarfile.open(source) as archive:
        archive.extractall(scratch / "release", filter="data")
    compileall.compile_dir(scratch / "release/pipeline", quiet=1)
    paths = ["--path", folders]
    rounds = []
    for number in range(3):
        earlier = ("-m", "tokcensus", "crawl", "--store", scratch / f"earlier-{number}", *paths)
        ours = crawl_arguments(scratch / f"store-{number}", *paths)
        rounds.append((python(*earlier, source=scratch / "release/pipeline"), python(*ours)))
    before, now = (statistics.median(run.cpu_seconds for run in side) for side in zip(*rounds, strict=True))
    figure = f"{now / before:.2f} of that of {EARLIER_RELEASE} ({now:.1f} s against {before:.1f} s)"
    return report(case, figure, "a third", 3 * now <= before)


def quota(scratch: Path) -> None:
    repos = population(REPOS)[0]
    with FakeHub(repos, latency=0.01, quotas=QUOTAS, window=4) as hub:
        run = baseline(hub)
    # Its retries must not count against it.
    theirs = min(_windows(hub), (len(hub.requests("resolve", "cache")) - run.refusals) / QUOTAS["resolvers"])
    for name, options, target in (
        ("Quota-bound", (), 2),
        ("Quota-bound, `--no-config`", ("--no-config",), 3.5),
    ):
        store = scratch / str(target)
        with FakeHub(repos, latency=0.01, quotas=QUOTAS, window=4) as hub:
            run = crawl(hub, store, *options)
        ours = _windows(hub)
        figure = f"{theirs / ours:.2f}x ({REPOS / ours:.0f} against {REPOS / theirs:.0f})"
        report(f"{name}: repos a window", figure, f"{target}x", theirs / ours >= target)
        report(
            f"{name}: 429s",
            f"{run.refusals} of {run.requests:,}",
            "under 1%",
            run.refusals < run.requests / 100,
        )
        (recorded,) = tokcensus.open(store).sql("SELECT resolver_units FROM snapshots").row(0)
        charged = sum(count for (bucket, _), count in hub.spent.items() if bucket == "resolvers")
        report(f"{name}: resolver units", f"{recorded:,} recorded, {charged:,} charged")


def _windows(hub: FakeHub) -> float:
    """Windows used, counting the last by the share of it that was spent. Both sides idle in every window."""
    spent = {number: count for (bucket, number), count in hub.spent.items() if bucket == "resolvers"}
    return len(spent) - 1 + min(spent[max(spent)] / QUOTAS["resolvers"], 1)


def units(scratch: Path) -> None:
    """What a repo costs when no quota binds; the projections in the manual rest on these."""
    repos = population(REPOS)[0]
    for number, options in enumerate(((), ("--no-tree",), ("--no-config",), ("--no-config", "--no-tree"))):
        store = scratch / str(number)
        with FakeHub(repos, quotas={"api": 100_000, "resolvers": 500_000}, window=300) as hub:
            crawl(hub, store, *options)
        api, resolvers = tokcensus.open(store).sql("SELECT api_units, resolver_units FROM snapshots").row(0)
        figure = f"{api / REPOS:.2f} api, {resolvers / REPOS:.2f} resolvers"
        report(f"Units a repo, {' '.join(options) or 'default'}", figure)


def bases(scratch: Path) -> None:
    """The quota that fetching declared bases adds, against the same repos with none declared."""

    def spent(limit: str, *, declares: bool) -> tuple[int, int]:
        repos, store = population(2000)[0], scratch / f"{limit}-{declares}"
        outside = declare_bases(repos) if declares else []
        with FakeHub([*repos, *outside], quotas={"api": 100_000, "resolvers": 500_000}, window=300) as hub:
            crawl(hub, store, "--limit", limit, "--discovery", "tags")
        return tokcensus.open(store).sql("SELECT api_units, resolver_units FROM snapshots").row(0)

    for limit in ("all", "350"):
        sides = (spent(limit, declares=declares) for declares in (False, True))
        for bucket, before, after in zip(("api", "resolvers"), *sides, strict=True):
            case = f"Fetching bases, `--limit {limit}` of 2,000 repos: {bucket} units"
            figure = f"{after / before - 1:+.1%} ({after:,} against {before:,})"
            report(case, figure, *(("at most 5% more", after <= 1.05 * before) if limit == "all" else ()))


def recrawl(scratch: Path) -> None:
    with FakeHub(population(REPOS)[0]) as hub:
        baseline(hub, scratch / "cache")
        crawl(hub, scratch / "store")
        same = crawl(hub, scratch / "store")
        change_some(hub)
        naive, run = baseline(hub, scratch / "cache"), crawl(hub, scratch / "store")
    report("Re-crawl, unchanged", f"{same.file_requests} file requests", "none", same.file_requests == 0)
    figure = (
        f"{naive.requests / run.requests:.0f}x ({run.requests} against {naive.requests:,} with a warm cache)"
    )
    report("Re-crawl, 2% changed: requests", figure, "30x", naive.requests >= 30 * run.requests)


def faults(scratch: Path) -> None:
    chance = random.Random(2)
    with FakeHub(population(REPOS)[0], latency=0.02, page_size=50) as hub:
        clean = crawl(hub, scratch / "clean")
        hub.fault = lambda kind, request: chance.choice(FAULTS) if chance.random() < 0.05 else None
        command = [sys.executable, *crawl_arguments(scratch / "rough", "--limit", "all")]
        for requests in (6, clean.requests // 3, clean.requests // 3):
            hub.log.clear()
            with subprocess.Popen(command, env=environment(hub), stderr=subprocess.DEVNULL) as process:
                while len(hub.log) < requests and process.poll() is None:
                    time.sleep(0.005)
                process.kill()
            assert process.returncode < 0, "the crawl ended before it could be killed"
        crawl(hub, scratch / "rough")
    first, second = tokcensus.open(scratch / "clean"), tokcensus.open(scratch / "rough")
    views = ("repos", "tokenizers", "tokens", "findings")
    is_same = all(getattr(first, view).equals(getattr(second, view)) for view in views)
    report(
        "5% broken replies, three kills",
        "the same tables" if is_same else "other tables",
        "the same",
        is_same,
    )


def census(scratch: Path) -> None:
    """What a crawl the size of the T5 and Donut census costs; the manual's projections rest on it."""
    count, store = 40_000, scratch / "store"
    with FakeHub(population(count, own_files=1 / 8)[0]) as hub:
        run = crawl(hub, store)
    (distinct,) = tokcensus.open(store).sql("SELECT count(DISTINCT tokenizer_id) FROM tokenizers").row(0)
    report(
        f"Crawl of {count:,} repos with {distinct:,} distinct tokenizers",
        f"{run.cpu_seconds:.0f} s of CPU, {run.peak_mib:.0f} MiB, {run.bytes / 1e6:,.0f} MB fetched, "
        f"{folder_bytes(store) / 1e6:,.0f} MB on disk",
    )


def scale(scratch: Path) -> None:
    runs = {}
    for count in (5_000, 50_000):
        store = scratch / str(count)
        with FakeHub(population(count)[0]) as hub:
            run = runs[count] = crawl(hub, store)
            figure = f"{run.seconds:.0f} s, {run.peak_mib:.0f} MiB"
            report(f"Crawl of {count:,}", figure, "under 1 GiB", run.peak_mib < 1024)
            before = folder_bytes(store)
            change_some(hub)
            crawl(hub, store)
    ratio = runs[50_000].seconds / runs[5_000].seconds
    report("Time for ten times the repos", f"{ratio:.1f}x", "linear", ratio <= 11)
    growth = (folder_bytes(store) - before) / count
    report(
        "Further snapshot at 2% change",
        f"{growth:.0f} bytes a repo (first: {before / count:.0f})",
        "under 300",
        growth < 300,
    )
    run = python("-m", "tokcensus", "analyze", "--store", store)
    report("`analyze`, 50,000 repos", f"{run.seconds:.1f} s", "under 15 s", run.seconds < 15)
    size = (store / "report/report.html").stat().st_size / 1e6
    report("report.html, 50,000 repos", f"{size:.1f} MB", "under 10 MB", size < 10)
    (store / "derived").rename(scratch / "old-facts")
    run = python("-m", "tokcensus", "sql", "SELECT 1", "--store", store)
    report("Deriving the facts of 50,000 again", f"{run.seconds:.0f} s")
