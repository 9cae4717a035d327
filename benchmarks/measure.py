"""Runs a command as a user would, and records its time, CPU, memory and traffic."""

import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tests.helpers import SHARED
from tests.hub_server import FakeHub

NO_REFERENCE_FOLDERS = "skipped: the folders in ../shared are absent"
# A child's peak memory starts from its parent's, so a small process stands between.
_REPORT_USAGE = (
    "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:], stdout=2); "
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
    "print(used.ru_maxrss, used.ru_utime + used.ru_stime); sys.exit(code)"
)


@dataclass
class Run:
    seconds: float
    peak_mib: float
    cpu_seconds: float
    requests: int = 0
    file_requests: int = 0
    bytes: int = 0
    refusals: int = 0


class Timed(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str


def timed(*command: object, given: str = "", codes: Collection[int] = (0, 1), **variables: str) -> Timed:
    start, spent = time.perf_counter(), sum(os.times()[2:4])
    arguments, settings = list(map(str, command)), environment(None) | variables
    result = subprocess.run(arguments, input=given, env=settings, capture_output=True, text=True, check=False)
    assert result.returncode in codes, result.stderr
    return Timed(time.perf_counter() - start, sum(os.times()[2:4]) - spent, result.stdout)


def environment(hub: FakeHub | None) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    quiet = ("HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_PROGRESS_BARS", "HF_HUB_DISABLE_IMPLICIT_TOKEN")
    where = {"HF_ENDPOINT": hub.url, "NO_PROXY": "127.0.0.1"} if hub else {"HF_HUB_OFFLINE": "1"}
    return inherited | dict.fromkeys((*quiet, "HF_HUB_DISABLE_XET"), "1") | where


def python(
    *arguments: object,
    hub: FakeHub | None = None,
    source: Path | None = None,
    time_limit: int = 1800,
    variables: dict[str, str] | None = None,
) -> Run:
    """`source` holds another tokcensus, to run in place of this one."""
    if hub:
        hub.log.clear()
    command = [sys.executable, "-c", _REPORT_USAGE, sys.executable, *map(str, arguments)]
    variables = environment(hub) | (variables or {}) | ({"PYTHONPATH": str(source)} if source else {})
    start = time.perf_counter()
    result = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=time_limit)
    seconds = time.perf_counter() - start
    if result.returncode:
        raise RuntimeError(result.stderr[-3000:])
    peak, cpu_seconds = map(float, result.stdout.split())
    run = Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), cpu_seconds)
    if hub:
        run.requests, run.file_requests = len(hub.log), len(hub.file_requests)
        run.bytes, run.refusals = (
            sum(seen.size for seen in hub.log),
            sum(seen.status == 429 for seen in hub.log),
        )
    return run


def crawl_arguments(store: Path, *options: object) -> list[str]:
    """What follows `python` in every crawl that is measured without loads."""
    return ["-m", "tokcensus", "crawl", "--store", str(store), "--no-verify", *map(str, options)]


def crawl(hub: FakeHub, store: Path, *options: str) -> Run:
    return python(*crawl_arguments(store, "--limit", "all", *options), hub=hub)


def baseline(hub: FakeHub, cache: Path | None = None) -> Run:
    with tempfile.TemporaryDirectory() as cold:
        return python(Path(__file__).with_name("baseline.py"), cache or cold, hub=hub)


def unpack_reference_folders(scratch: Path) -> Path | None:
    """Gives the folder that has them all."""
    archives = {"real": SHARED / "corpus/folders.tar.xz", "wide": SHARED / "behaviour/folders.tar.xz"}
    if not all(archive.is_file() for archive in archives.values()):
        return None
    for name, path in archives.items():
        with tarfile.open(path) as archive:
            members = [member for member in archive if name in Path(member.name).parts[:1]]
            archive.extractall(scratch / "reference", members, filter="data")
    return scratch / "reference"


def folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def report(case: str, figure: str, target: str = "", is_met: bool | None = None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[is_met]
    print(f"| {case} | {figure} | {target} | {verdict} |", flush=True)
