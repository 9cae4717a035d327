"""Starts worker processes, keeps them within their limits, and replaces one after a crash or a hang."""

import asyncio
import contextlib
import json
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tokcensus.builds.environments import Build
from tokcensus.errors import TokcensusError

_WORKER = Path(__file__).parent / "worker" / "main.py"
_START_SECONDS = 300
_MAX_REPLY_BYTES = 256 * 2**20
# The outcomes that cost a worker its process, and with it the tokenizers that it held.
CUT_OFF = ("timeout", "crash", "memory")
_KILLED = -9
_MOST_WORKERS_A_LANE = 7
_NO_MEMORY = re.compile(rb"memory allocation of \d+ bytes failed|bad_alloc|MemoryError|annot allocate memory")
_LAST_WORDS_BYTES = 4096
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH")


@dataclass(frozen=True)
class Limits:
    seconds: float = 60
    memory_bytes: int = 4 * 2**30


class BuildError(TokcensusError):
    """A build is installed, but its transformers cannot be imported."""

    def __init__(self, build: Build, cause: str) -> None:
        super().__init__(f"transformers {build.label} does not import: {cause}")
        self.build = build


class Worker:
    """One process of a build. It serves many loads, since importing transformers takes seconds."""

    def __init__(self, build: Build, scratch: Path, limits: Limits) -> None:
        self.build, self._scratch, self._limits = build, scratch, limits
        self._process: asyncio.subprocess.Process | None = None
        self._log = scratch / f"worker-{id(self)}.log"

    @property
    def is_running(self) -> bool:
        return self._process is not None

    async def ask(self, question: str, subject: str, **arguments: object) -> dict[str, Any]:
        """Sends one question. `subject` is a folder in the scratch folder, or a loaded tokenizer's form."""
        process = self._process or await self._start()
        assert process.stdin is not None
        process.stdin.write(json.dumps([question, subject, arguments]).encode() + b"\n")
        try:
            reply = await self._reply(self._limits.seconds)
        except TimeoutError:
            reply = {"outcome": "timeout", "error": f"no answer within {self._limits.seconds:g} s"}
        if reply is None:
            reply = self._ending(await process.wait())
        if reply.get("outcome") in CUT_OFF:
            await self.stop()
        return reply

    async def stop(self) -> None:
        if self._process is not None:
            with contextlib.suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()
            self._process = None

    def _ending(self, status: int) -> dict[str, Any]:
        """Tells a crash from a lack of memory, at which Rust and C++ abort or the system kills."""
        with self._log.open("rb") as log:
            log.seek(max(self._log.stat().st_size - _LAST_WORDS_BYTES, 0))
            if status == _KILLED or _NO_MEMORY.search(log.read()):
                return {"outcome": "memory", "error": "it ran out of memory"}
        return {"outcome": "crash", "error": f"the process ended with status {status}"}

    async def _start(self) -> asyncio.subprocess.Process:
        # Built from nothing, so that neither a token nor the file that holds one can be found.
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            **dict.fromkeys(("HOME", "HF_HOME", "TMPDIR"), str(self._scratch)),
            **dict.fromkeys(("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"), "1"),
            **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"), "1"),
            "PYTHONHASHSEED": "0",  # some releases number new tokens in the order of a set
            "TIKTOKEN_CACHE_DIR": "",  # it caches by path, and many folders have the same
        }
        landlock = find_spec("landlockpy")
        options = {
            "parent_id": os.getpid(),
            "memory_bytes": self._limits.memory_bytes,
            "landlock": landlock and landlock.origin,
            "bytecode": self.build.bytecode and str(self.build.bytecode),
        }
        with self._log.open("wb") as log:
            process = self._process = await asyncio.create_subprocess_exec(
                *(self.build.python, "-s", "-X", "utf8", _WORKER, json.dumps(options)),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                cwd=self._scratch,
                env=environment,
                limit=_MAX_REPLY_BYTES,
                start_new_session=True,  # else Ctrl-C would reach it, and be stored as a load that fails
            )
        try:
            greeting = await self._reply(_START_SECONDS)
        except TimeoutError:
            greeting = None
        if greeting != {}:
            cause = greeting["error"] if greeting else "its process died or hung; is --memory too low?"
            await self.stop()
            raise BuildError(self.build, cause)
        return process

    async def _reply(self, seconds: float) -> dict[str, Any] | None:
        assert self._process is not None
        assert self._process.stdout is not None
        line = await asyncio.wait_for(self._process.stdout.readline(), seconds)
        return dict(json.loads(line)) if line.endswith(b"\n") else None


class WorkerPool:
    """The workers of one run: one for each build and lane, started when it is first asked something."""

    def __init__(self, scratch: Path, limits: Limits) -> None:
        self._root, self._limits = scratch, limits
        self._workers: dict[tuple[str, int], Worker] = {}

    def scratch(self, lane: int = 0) -> Path:
        """All that the workers of this lane can read or write, besides their environments."""
        (folder := self._root / str(lane)).mkdir(exist_ok=True)
        return folder

    def worker(self, build: Build, lane: int = 0) -> Worker:
        if (build.id, lane) not in self._workers:
            self._workers[build.id, lane] = Worker(build, self.scratch(lane), self._limits)
        return self._workers[build.id, lane]

    async def make_room(self, needed: Collection[Build], lane: int) -> None:
        """Ends the lane's other workers, if there would be too many beside the needed ones."""
        running = {
            worker.build for (_, at), worker in self._workers.items() if at == lane and worker.is_running
        }
        if len(running.union(needed)) > _MOST_WORKERS_A_LANE:
            await self.stop(running.difference(needed), lane)

    async def stop(self, builds: Collection[Build] | None = None, lane: int | None = None) -> None:
        """Ends the workers of these builds and this lane, or all. The next question starts one again."""
        ids = None if builds is None else {build.id for build in builds}
        for (build_id, its_lane), worker in list(self._workers.items()):
            if (ids is None or build_id in ids) and lane in (None, its_lane):
                await worker.stop()
