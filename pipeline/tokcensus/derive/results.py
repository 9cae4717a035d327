"""The results that all crawls share: which input each fileset is, its facts, and the rules' verdicts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from tokcensus.derive.describing import Job, describe_inputs, name_inputs
from tokcensus.derive.judge import judge
from tokcensus.derive.kept import filling, table_path, tables_in, whole_folders
from tokcensus.derive.tables import write_tables
from tokcensus.derive.versions import facts_version, rules_version
from tokcensus.facts.declared_bases import DECLARING_FILES
from tokcensus.files import names
from tokcensus.files.records import digest
from tokcensus.processes import worker_count, worker_pool
from tokcensus.query.sql import connect, parquet
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest
from tokcensus.store.parquet import read
from tokcensus.store.snapshots import read_filesets

_FILESETS_A_JOB = 10_000
_INPUTS_A_JOB = 2_000
# Below these, starting processes takes longer than the work.
_FEW_INPUTS = 200
_FEW_BATCHES = 3

Work = TypeVar("Work")


class Results:
    """Parses and judges inputs in batches, one folder each. The caller holds the lock on `root`."""

    def __init__(self, store: Store, root: Path) -> None:
        self._store, self._root = store, root
        self.facts = root / f"facts-{facts_version()}"
        self.verdicts = root / f"verdicts-{rules_version()}"

    def filesets(self, manifest: Manifest) -> Path:
        """The folder that maps filesets to inputs, one for each list of file names that a crawl sought."""
        return self._root / f"filesets-{digest([facts_version(), manifest.file_names])}"

    def describe(self, manifest: Manifest, fileset_ids: set[str]) -> None:
        """Parses whatever is new among these filesets of the crawl."""
        step = self.filesets(manifest)
        new = fileset_ids.difference(name for (name,) in rows_of(step, "filesets", "fileset_id"))
        if new or not whole_folders(step):
            configs = DECLARING_FILES.union(names.MODEL_FILES)
            jobs = self._jobs(step, manifest, new, _FILESETS_A_JOB, configs.__contains__)
            _run(name_inputs, jobs, in_parallel=len(new) > _FILESETS_A_JOB)

        known = {input_id for (input_id,) in rows_of(self.facts, "facts", "input_id")}
        examples = {
            input_id: name
            for name, input_id in rows_of(step, "filesets", "fileset_id", "input_id")
            if name in fileset_ids and input_id not in known
        }
        if examples or not whole_folders(self.facts):
            in_parallel = len(examples) > _FEW_INPUTS
            size = min(len(examples) // (worker_count() if in_parallel else 1) + 1, _INPUTS_A_JOB)
            jobs = self._jobs(self.facts, manifest, set(examples.values()), size, names.is_known)
            _run(describe_inputs, jobs, in_parallel=in_parallel)

    def judge(self) -> None:
        batches = {folder.name: folder for folder in whole_folders(self.facts)}
        done = {folder.name for folder in whole_folders(self.verdicts)}
        jobs = [(folder, self.verdicts / name) for name, folder in batches.items() if name not in done]
        _run(_judge_batch, jobs, in_parallel=len(jobs) > _FEW_BATCHES)

    def tables(self, manifest: Manifest) -> dict[str, list[Path]]:
        """The parts of each table, once `describe` and `judge` have run."""
        facts = sorted(self.facts.glob("*/"))
        folders = [*self.filesets(manifest).glob("*/"), *facts, *(self.verdicts / f.name for f in facts)]
        parts: dict[str, list[Path]] = {}
        for folder in folders:
            for table in tables_in(folder):
                parts.setdefault(table, []).append(table_path(folder, table))
        return parts

    def _jobs(
        self,
        step: Path,
        manifest: Manifest,
        fileset_ids: set[str],
        size: int,
        is_needed: Callable[[str], bool],
    ) -> Iterator[Job]:
        """Cuts the work into jobs. There is at least one, so that an empty table still has its columns."""
        blobs = BlobStore(self._store.blobs)
        remaining = read_filesets(self._store, manifest, fileset_ids)
        for _ in range(0, max(len(fileset_ids), 1), size):
            folders = list(islice(remaining, size))
            keys = (ref.held_key for folder in folders for ref in folder.files if is_needed(ref.name))
            yield Job(step, folders, blobs.places(filter(None, keys)), manifest.file_names)


def rows_of(step: Path, table: str, *columns: str) -> Iterator[Any]:
    for folder in whole_folders(step):
        yield from read(table_path(folder, table), lambda rows: rows.select(columns)).iter_rows()


def _judge_batch(folders: tuple[Path, Path]) -> None:
    described, judged = folders
    with connect(is_small=True) as connection, filling(judged) as draft:
        for table in tables_in(described):  # as a view, the file would be read again for each rule
            source = parquet([table_path(described, table)])
            connection.execute(f"CREATE TEMPORARY TABLE {table} AS FROM {source}")
        judge(connection)
        write_tables(connection, draft)


def _run(do: Callable[[Work], None], jobs: Iterable[Work], *, in_parallel: bool) -> None:
    if not in_parallel or worker_count() == 1:
        for job in jobs:
            do(job)
        return
    with worker_pool() as pool:
        # Jobs are made only as fast as they are done, since all of them at once would fill the memory.
        running: deque[Future[None]] = deque()
        for job in jobs:
            running.append(pool.submit(do, job))
            if len(running) > worker_count():
                running.popleft().result()
        for future in running:
            future.result()
