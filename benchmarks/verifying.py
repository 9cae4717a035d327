"""`verify` against a loop that loads every folder under both builds."""

import functools
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import environment, report
from tests.hub_server.population import population
from tests.hub_server.repos import Content
from tokcensus.builds.environments import prepare

FOLDERS, BUILDS = 500, ("4.57.6", "5.27.1")
_NORMALIZER = re.compile(rb'"normalizer": \{[^}]*\}')


def _write_population(root: Path) -> None:
    @functools.cache
    def loadable(content: Content) -> bytes:
        """The crawl's benchmarks pad the normalizer with random bytes, which no build can read."""
        return _NORMALIZER.sub(b'"normalizer": null', content.read())

    for repo in population(FOLDERS)[0]:
        (folder := root / repo.id.replace("/", "--")).mkdir(parents=True)
        for name, content in repo.files.items():
            (folder / name).write_bytes(loadable(content))


class _Timed(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str


def _timed(command: list[str | Path], **variables: str) -> _Timed:
    start, spent = time.perf_counter(), sum(os.times()[2:4])
    result = subprocess.run(
        command, env=environment(None) | variables, capture_output=True, text=True, check=True
    )
    return _Timed(time.perf_counter() - start, sum(os.times()[2:4]) - spent, result.stdout)


def verify(scratch: Path) -> None:
    _write_population(folders := scratch / "folders")
    # Both sides find the builds installed, and `verify` gets a cache with no results in it.
    pythons = [prepare(version).python for version in BUILDS]
    (cache := scratch / "cache").mkdir()
    (cache / "environments").symlink_to(pythons[0].parents[2])

    script = Path(__file__).with_name("load_every_folder.py")
    loops = [_timed([python, "-I", script, folders]) for python in pythons]
    loop_seconds = sum(loop.seconds for loop in loops)
    loop_cpu_seconds = sum(loop.cpu_seconds for loop in loops)
    command = [sys.executable, "-m", "tokcensus", "verify", "--transformers", *BUILDS, "--path", folders]
    cold, warm = (_timed([*command, "--format", "json"], TOKCENSUS_CACHE=str(cache)) for _ in range(2))

    first, again = json.loads(cold.output), json.loads(warm.output)
    before, after = (loop.output.splitlines() for loop in loops)
    differing = {old.split()[0] for old, new in zip(before, after, strict=True) if old != new}
    assert differing.isdisjoint(row["repo_id"] for row in first["tokenizers"] if row["verdict"] == "same")
    assert first["tokenizers"] == again["tokenizers"]
    report(
        f"`verify`, {FOLDERS} folders under two builds, cold",
        f"{loop_seconds / cold.seconds:.1f}x ({cold.seconds:.0f} s against {loop_seconds:.0f} s); "
        f"{cold.cpu_seconds:.0f} CPU-seconds against {loop_cpu_seconds:.0f}; "
        f"{first['loads_run']} loads against {len(before) + len(after):,}",
        "5x",
        loop_seconds >= 5 * cold.seconds,
    )
    report(
        "The same again",
        f"{again['loads_run']} loads, {warm.seconds:.1f} s",
        "no load",
        again["loads_run"] == 0,
    )
