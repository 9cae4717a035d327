"""Real loads: `verify` and `check` against a plain script, and what they add to a census."""

import functools
import json
import statistics
import sys
from collections.abc import Iterable
from pathlib import Path

import tokcensus
from benchmarks.measure import (
    NO_REFERENCE_FOLDERS,
    Timed,
    folder_bytes,
    python,
    report,
    timed,
    unpack_reference_folders,
)
from tests.helpers import PAIR, cache_without_results
from tests.hub_server import FakeHub, FakeRepo
from tests.hub_server.population import population
from tokcensus.builds.environments import prepare
from tokcensus.comparison.texts import BUILT_IN_TEXTS


def _written(repos: Iterable[FakeRepo], root: Path) -> list[Path]:
    folders = []
    for repo in repos:
        folders.append(folder := root / repo.id.replace("/", "--"))
        folder.mkdir(parents=True)
        for name, content in repo.files.items():
            (folder / name).write_bytes(content.read())
    return folders


def _plain_script(folders: list[Path], scratch: Path) -> tuple[Timed, set[Path]]:
    """Under each build in turn, with the same texts. Also gives the folders whose ids differ."""
    (texts := scratch / "texts.json").write_text(json.dumps([text.text for text in BUILT_IN_TEXTS]))
    script = Path(__file__).with_name("load_every_folder.py")
    runs = [timed(prepare(version).python, "-I", script, texts, *folders) for version in PAIR]
    before, after = (dict(map(json.loads, run.output.splitlines())) for run in runs)
    both = Timed(sum(run.seconds for run in runs), sum(run.cpu_seconds for run in runs), "")
    return both, {Path(folder) for folder in before if before[folder] != after[folder]}


def _against_script(case: str, root: Path, folders: list[Path], scratch: Path, target: float) -> None:
    """Both sides find the builds installed, and `verify` gets a cache with no results in it."""
    script, differing = _plain_script(folders, scratch)
    command = (
        sys.executable,
        "-m",
        "tokcensus",
        "verify",
        "--transformers",
        *PAIR,
        "--path",
        root,
        "--format",
        "json",
    )
    run = functools.partial(timed, *command, TOKCENSUS_CACHE=cache_without_results(scratch))
    cold, warm = run(), run()

    first, again = json.loads(cold.output), json.loads(warm.output)
    assert differing.isdisjoint(
        root / row["repo_id"] for row in first["tokenizers"] if row["verdict"] == "same"
    )
    assert first["tokenizers"] == again["tokenizers"]
    figure = (
        f"{script.seconds / cold.seconds:.2f}x as fast "
        f"({cold.seconds:.0f} s against {script.seconds:.0f} s); "
        f"{cold.cpu_seconds:.0f} CPU-seconds against {script.cpu_seconds:.0f}; "
        f"{first['loads_run']} loads against {2 * len(folders):,}"
    )
    report(f"`verify`, {len(folders)} {case}", figure, f"{target}x", script.seconds >= target * cold.seconds)
    report(
        "The same again",
        f"{again['loads_run']} loads, {warm.seconds:.1f} s",
        "no load",
        again["loads_run"] == 0,
    )


def verify(scratch: Path) -> None:
    folders = _written(population(500)[0], scratch / "folders")
    _against_script("generated folders, nine in ten of them copies", scratch / "folders", folders, scratch, 5)


def verify_distinct(scratch: Path) -> None:
    folders = _written(population(150, own_files=1)[0], scratch / "folders")
    _against_script("generated folders that all differ", scratch / "folders", folders, scratch, 1)


def verify_reference(scratch: Path) -> None:
    if root := unpack_reference_folders(scratch):
        _against_script("reference folders", root, sorted(root.glob("*/*/*/")), scratch, 1)
    else:
        report("`verify`, reference folders", NO_REFERENCE_FOLDERS)


def check_with_loads(scratch: Path) -> None:
    stock = next(
        repo for repo in population(50)[0] if {"tokenizer.json", "spiece.model"} <= repo.files.keys()
    )
    (folder,) = _written([stock], scratch / "folders")
    rounds = []
    for number in range(5):
        (own := scratch / str(number)).mkdir()
        check = functools.partial(
            timed,
            sys.executable,
            "-m",
            "tokcensus",
            "check",
            folder,
            TOKCENSUS_CACHE=cache_without_results(own),
        )
        rounds.append((_plain_script([folder], scratch)[0], check(), check()))
    script, cold, cached = (
        statistics.median(run.seconds for run in side) for side in zip(*rounds, strict=True)
    )
    figure = f"{cold / script:.2f}x the script's time ({cold:.1f} s against {script:.1f} s)"
    report("`check`, a T5 folder, with both builds installed", figure, "at most 1.5x", cold <= 1.5 * script)
    report("The same again", f"{cached:.2f} s", "about 1 s", cached < 1.25)


def census_with_loads(scratch: Path) -> None:
    """The crawl of the case `census`, and a load of each distinct tokenizer under both builds."""
    count, store = 40_000, scratch / "store"
    with FakeHub(population(count, own_files=1 / 8)[0]) as hub:
        options = ("--limit", "all", "--verify", *PAIR, "--verify-budget", 600)
        run = python("-m", "tokcensus", "crawl", "--store", store, *options, hub=hub, time_limit=36_000)
    census = tokcensus.open(store)
    distinct, unloaded = census.sql(
        "SELECT count(DISTINCT variant_id), count(*) - count(verified_v5) FROM tokenizers"
    ).row(0)
    assert unloaded == 0
    report(
        f"Crawl of {count:,} repos, with loads of {distinct:,} variants",
        f"{run.seconds:,.0f} s, {run.cpu_seconds:,.0f} s of CPU, "
        f"{run.peak_mib:.0f} MiB in the largest process, "
        f"{folder_bytes(store) / 1e6:,.0f} MB on disk, "
        f"of which {folder_bytes(store / 'observations') / 1e6:,.0f} MB are observations",
    )
