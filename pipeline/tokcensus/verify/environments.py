"""Finds the Python of each build of transformers: an existing one, or one that uv makes without torch."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import filelock
import platformdirs

from tokcensus.errors import TokcensusError
from tokcensus.files.records import digest

LATEST = "latest"
_RELEASE = re.compile(r"\d+(\.\d+){0,2}((a|b|rc|\.dev|\.post)\d+)?")
_GIT_URL = re.compile(r"(git\+)?(https?|ssh|file|git)://")
_VERSION_IN_SOURCE = re.compile(rb"""^__version__ = ["']([\w.+!-]+)["']""", re.MULTILINE)
# What transformers needs to convert a SentencePiece model, and to render a chat.
_COMPANIONS = ("sentencepiece", "protobuf", "jinja2")
# Image processors need this as well. It has no say in any id.
_INSTALLED = (*_COMPANIONS, "pillow")
# Where a venv or a conda environment keeps its Python.
_PYTHON_PLACES = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
_LIST_INSTALLED = Path(__file__).parent / "worker" / "installed.py"


@dataclass(frozen=True)
class Build:
    """`label` is the version, with `+` and a hash of what is installed for anything but a release."""

    label: str
    id: str
    python: Path


def requirement(spec: str) -> str | Path:
    """What to install, or the Python of an environment that exists. It raises for an unknown build."""
    if spec == LATEST:
        return "transformers"
    if _RELEASE.fullmatch(version := spec.removeprefix("transformers").removeprefix("==").removeprefix("v")):
        return f"transformers=={version}" + (".*" if re.fullmatch(r"\d+(\.\d+)?", version) else "")
    if _GIT_URL.match(spec):
        return f"transformers @ git+{spec.removeprefix('git+')}"
    path = os.path.expanduser(spec)  # noqa: PTH111 (pathlib raises for an unknown ~user)
    if spec and (python := _existing_python(path)):
        return python
    checkout = Path(path)
    if spec and ((checkout / "pyproject.toml").is_file() or (checkout / "setup.py").is_file()):
        return f"transformers @ {checkout.resolve().as_uri()}"
    raise TokcensusError(
        f"{spec!r} is not a version of transformers, `latest`, a checkout, a git URL or a Python environment"
    )


def prepare(spec: str) -> Build:
    wanted = requirement(_newest_release() if spec == LATEST else spec)
    if isinstance(wanted, Path):
        return _describe(spec, wanted, is_release=False)
    is_release = wanted.startswith("transformers==")
    return _describe(spec, _install(spec, wanted, is_release), is_release)


def _existing_python(path: str) -> Path | None:
    """Links are not followed: a venv's Python is a link to one that lacks the venv's packages."""
    candidates = [str(Path(path).absolute() / place) for place in _PYTHON_PLACES]
    if Path(path).name.lower().startswith("python"):
        candidates.append(path)
    return next((Path(found).absolute() for found in map(shutil.which, candidates) if found), None)


def _newest_release() -> str:
    options = ("--no-deps", "--no-header", "--no-annotate", "--refresh", "--python", sys.executable)
    pin = _uv("find the latest transformers", "pip", "compile", "-", *options, given="transformers")
    return pin.strip()


def _install(spec: str, wanted: str, is_release: bool) -> Path:
    cache = Path(os.environ.get("TOKCENSUS_CACHE") or platformdirs.user_cache_dir("tokcensus"))
    home = cache.absolute() / "environments" / digest([wanted, sys.version])
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    # Named after the companions, so that an environment made with fewer gains the rest.
    ready = home / "-".join(("ready", *_INSTALLED))
    goal = f"install transformers {spec}"
    home.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(f"{home}.lock"):
        if not python.exists():
            shutil.rmtree(home, ignore_errors=True)
            _uv(goal, "venv", "--python", sys.executable, str(home))
        # A checkout or a branch may have moved since last time; a release has not.
        if not (is_release and ready.exists()):
            anew = () if is_release else ("--reinstall-package", "transformers")
            _uv(goal, "pip", "install", "--python", str(python), *anew, wanted, *_INSTALLED)
            ready.touch()
    return python


def _describe(spec: str, python: Path, is_release: bool) -> Build:
    origins, versions = _installed(spec, python)
    if is_release:
        label = versions["transformers"]
    else:
        # An editable install keeps the version that it had when it was installed.
        in_source = _VERSION_IN_SOURCE.search(origins["transformers"].read_bytes())
        version = in_source[1].decode() if in_source else versions.get("transformers", "0")
        # Any package may decide a load, as fugashi does for Japanese.
        label = f"{version}+{digest([*map(_source_hash, origins.values()), sorted(versions.items())])[:8]}"
    return Build(label, digest([label, *map(versions.get, ("tokenizers", *_COMPANIONS))]), python)


def _installed(spec: str, python: Path) -> tuple[dict[str, Path], dict[str, str]]:
    """The file that importing each library runs, and all versions, as an isolated worker will see them."""
    command = (python, "-I", "-B", _LIST_INSTALLED)
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=120, check=True
        )
        found = json.loads(result.stdout.strip().rpartition(b"\n")[2])
    except (OSError, ValueError, subprocess.SubprocessError):
        raise TokcensusError(f"{python} does not run as Python 3.8 or later") from None
    if "transformers" not in found["origins"]:
        raise TokcensusError(
            f"the environment {spec} has no transformers: install it there, or name a version"
        )
    return {name: Path(origin) for name, origin in found["origins"].items()}, found["versions"]


def _source_hash(origin: Path) -> str:
    checksum = hashlib.sha256()
    for source in sorted(origin.parent.rglob("*")):
        if source.suffix in (".py", ".so", ".pyd") and source.is_file():  # an editor's lock is a dead link
            checksum.update(source.read_bytes())
    return checksum.hexdigest()


def _uv(goal: str, *arguments: str, given: str = "") -> str:
    command = [_find_uv(), "--quiet", *arguments]
    result = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if result.returncode:
        cause = " ".join(re.sub(r"[×╰─▶├│]", " ", result.stderr).split())[:300]
        raise TokcensusError(f"cannot {goal}: {cause}")
    return result.stdout


def _find_uv() -> str:
    try:
        from uv import find_uv_bin
    except ImportError:
        if found := shutil.which("uv"):
            return found
        raise TokcensusError(
            'real loads need uv: install it, or run `pip install ".[verify]"` in the checkout'
        ) from None
    return find_uv_bin()
