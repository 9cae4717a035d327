"""Facts, computed once for each distinct set of files and cached under the parser's own hash."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

from tokcensus.files.records import digest
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest

_PACKAGE = Path(__file__).parents[1]


@functools.cache
def parser_version() -> str:
    """Any edit to the parser invalidates the cache, so nobody has to remember to."""
    sources = sorted(
        [*_PACKAGE.glob("parse/*.py"), *_PACKAGE.glob("files/*.py"), _PACKAGE / "store/derive.py"]
    )
    return digest([source.read_bytes() for source in sources])


def cached_facts(store: Store, manifests: list[Manifest]) -> Path | None:
    directory = store.derived / parser_version()
    return directory if all(done_mark(directory, manifest).exists() for manifest in manifests) else None


def done_mark(directory: Path, manifest: Manifest) -> Path:
    # An id can come round again after a prune; the manifest's content cannot.
    return directory / "done" / digest(manifest)


def ensure_derived(store: Store, manifests: list[Manifest]) -> Path:
    """The folder that holds the facts of these snapshots."""
    if directory := cached_facts(store, manifests):
        return directory
    from tokcensus.store.derive import derive  # brings in polars, which a warm cache never needs

    directory = store.derived / parser_version()
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError:  # a read-only store still opens
        directory = Path(tempfile.mkdtemp(prefix="tokcensus-"))
        atexit.register(shutil.rmtree, directory, ignore_errors=True)
    derive(store, manifests, directory)
    return directory


def drop_outdated(store: Store) -> None:
    for directory in store.derived.glob("*/"):
        if directory.name != parser_version():
            shutil.rmtree(directory, ignore_errors=True)
