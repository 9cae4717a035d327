"""Finds the Python of each build of transformers: an existing one, or one that uv makes without torch."""

import contextlib
import hashlib
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import filelock
import msgspec
from packaging.requirements import Requirement
from packaging.version import Version

from tokcensus.builds.cache import cache_root
from tokcensus.builds.installer import run_uv, shares_files_with
from tokcensus.builds.releases import newest_release
from tokcensus.builds.specs import LATEST, requirement
from tokcensus.errors import TokcensusError
from tokcensus.files.records import digest
from tokcensus.store.parts import write_atomically

_VERSION_IN_SOURCE = re.compile(rb"""^__version__ = ["']([\w.+!-]+)["']""", re.MULTILINE)
# What transformers needs to convert a SentencePiece model, to render a chat and to load an image processor.
_COMPANIONS = ("sentencepiece", "protobuf", "jinja2", "pillow")
_LIST_INSTALLED = Path(__file__).parent / "worker" / "installed.py"


@dataclass(frozen=True)
class Build:
    """An installed transformers.

    `label` is the version, with `+` and a hash of what is installed for anything but a release.
    """

    label: str
    id: str
    python: Path
    # The version of the `tokenizers` library beside it.
    tokenizers: str | None = None
    # Where the environments that tokcensus made keep the bytecode that they share.
    bytecode: Path | None = None


class _Installed(msgspec.Struct):
    """The output of worker/installed.py."""

    # The file that importing each library runs.
    origins: dict[str, str]
    versions: dict[str, str]
    is_whole: bool

    @property
    def version(self) -> str:
        """The version in transformers' source. The metadata of an editable install may be stale."""
        in_source = _VERSION_IN_SOURCE.search(Path(self.origins["transformers"]).read_bytes())
        return in_source[1].decode() if in_source else self.versions.get("transformers", "0")


def version_of(label: str) -> Version:
    """For putting builds in order."""
    return Version(label.partition("+")[0])


def prepare(spec: str, packages: Sequence[str] = (), *, may_be_offline: bool = False) -> Build:
    """Installs a build, or finds it.

    `packages` are installed beside transformers, unless the environment is one that exists. With
    `may_be_offline`, a spec such as `latest` that cannot be looked up stands for what it gave last time.
    """
    wanted = requirement(spec)
    if isinstance(wanted, Path):
        existing = _installed(wanted)
        if "transformers" not in existing.origins:
            raise TokcensusError(
                f"the environment {spec} has no transformers: install it there, or name a version"
            )
        return _build(wanted, existing, is_release=False)
    if spec == LATEST or wanted.endswith(".*"):
        try:
            wanted = f"transformers=={newest_release(spec, wanted)}"
        except TokcensusError:
            if not (may_be_offline and (last := last_prepared(spec, packages, math.inf))):
                raise
            return prepare(last.label, packages)
    requirements = [wanted, *_COMPANIONS, *sorted(set(packages))]
    home = cache_root() / "environments" / digest([requirements, sys.version])
    # A checkout or a branch may have moved since last time; a release has not.
    is_release = wanted.startswith("transformers==")
    installed = _reusable(home, wanted) if is_release else None  # with no lock, as the cache may be read-only
    try:
        if not installed:
            home.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(f"{home}.lock"):
                made_meanwhile = _reusable(home, wanted) if is_release else None
                installed = made_meanwhile or _install(spec, requirements, home)
    except OSError as error:
        raise TokcensusError(
            f"cannot install transformers {spec}: {error}. Set TOKCENSUS_CACHE to a writable folder"
        ) from None
    build = replace(_build(_python_in(home), installed, is_release), bytecode=home.with_name("bytecode"))
    if is_release:
        with contextlib.suppress(OSError):
            write_atomically(
                _record_path(spec, packages),
                msgspec.json.encode([build.label, build.id, str(build.python), build.tokenizers]),
            )
    return build


def existing_build(python: Path) -> Build | None:
    """None if that Python has no transformers, or does not run."""
    with contextlib.suppress(TokcensusError):
        if "transformers" in (installed := _installed(python)).origins:
            return _build(python, installed, is_release=False)
    return None


def last_prepared(spec: str, packages: Sequence[str], max_age_seconds: float) -> Build | None:
    """What `prepare` gave for this spec lately. Its files are not checked, so load nothing with it."""
    path = _record_path(spec, packages)
    try:
        label, build_id, python, tokenizers = msgspec.json.decode(
            path.read_bytes(), type=tuple[str, str, str, str | None]
        )
        is_fresh = label == spec or time.time() - path.stat().st_mtime <= max_age_seconds
    except (OSError, msgspec.DecodeError):
        return None
    return Build(label, build_id, Path(python), tokenizers) if is_fresh else None


def _record_path(spec: str, packages: Sequence[str]) -> Path:
    return cache_root() / "builds" / f"{digest([spec, sorted(set(packages)), sys.version])}.json"


def _python_in(home: Path) -> Path:
    return home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _reusable(home: Path, wanted: str) -> _Installed | None:
    try:
        installed = _installed(_python_in(home), checks_files=True)
    except TokcensusError:
        return None
    return None if _flaw(installed, wanted) else installed


def _install(spec: str, requirements: list[str], home: Path) -> _Installed:
    """Makes an environment under another name and renames it, so that a kill leaves none half made."""
    goal, wanted = f"install transformers {spec}", requirements[0]
    for abandoned in home.parent.glob(f"{home.name}.draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{home.name}.draft-", dir=home.parent) as folder:
        draft = Path(folder, "new")
        run_uv(goal, "venv", "--no-project", "--python", sys.executable, str(draft))
        anew = ("--reinstall-package", "transformers") if "@" in wanted else ()
        # With no wheel for this Python, `tokenizers` would take minutes of compiling Rust, and mostly fail.
        options = ("--no-sources", "--only-binary", "tokenizers", "--python", str(_python_in(draft)), *anew)
        # uv links each file from its own cache, so that environments share them, but only within one disk.
        cache = () if shares_files_with(home.parent) else ("--cache-dir", str(home.with_name("downloads")))
        run_uv(goal, "pip", "install", *options, *cache, "--", *requirements)
        installed = _installed(_python_in(draft), checks_files=True)
        if flaw := _flaw(installed, wanted):
            raise TokcensusError(f"cannot {goal}: {flaw}")
        if home.exists():
            home.rename(Path(folder, "old"))
        draft.rename(home)
    installed.origins = {name: at.replace(str(draft), str(home)) for name, at in installed.origins.items()}
    return installed


def _flaw(installed: _Installed, wanted: str) -> str | None:
    has_packages = installed.versions.keys() >= {"transformers", *_COMPANIONS}
    if not (installed.is_whole and has_packages and "transformers" in installed.origins):
        return "files of its environment are missing"
    for version in (installed.versions["transformers"], installed.version):
        if not Requirement(wanted).specifier.contains(version, prereleases=True):
            return f"{version} was installed in its place"
    return None


def _build(python: Path, installed: _Installed, is_release: bool) -> Build:
    # Any package may decide a load, as fugashi does for Japanese.
    label, versions = installed.version, sorted(installed.versions.items())
    if not is_release:
        sources = (_source_hash(Path(origin)) for origin in installed.origins.values())
        label += f"+{digest([*sources, versions])[:8]}"
    return Build(label, digest([label, versions]), python, installed.versions.get("tokenizers"))


def _installed(python: Path, *, checks_files: bool = False) -> _Installed:
    """Lists what a Python has installed, as an isolated worker will see it."""
    command = [str(python), "-I", "-B", str(_LIST_INSTALLED), *["--check-files"] * checks_files]
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=120, check=True
        )
        return msgspec.json.decode(result.stdout.strip().rpartition(b"\n")[2], type=_Installed)
    except (OSError, ValueError, subprocess.SubprocessError):
        raise TokcensusError(f"{python} does not run as Python 3.8 or later") from None


def _source_hash(origin: Path) -> str:
    checksum = hashlib.sha256()
    for source in sorted(origin.parent.rglob("*")):
        if source.suffix in (".py", ".so", ".pyd") and source.is_file():  # an editor's lock is a dead link
            checksum.update(source.read_bytes())
    return checksum.hexdigest()
