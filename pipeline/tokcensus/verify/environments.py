"""Makes, with uv, one environment without torch for each build of transformers."""

import hashlib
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

_RELEASE = re.compile(r"\d+(\.\d+){0,2}((a|b|rc|\.dev|\.post)\d+)?")
_GIT_URL = re.compile(r"(git\+)?(https?|ssh|file|git)://")
# What transformers needs to convert a SentencePiece model.
_COMPANIONS = ("sentencepiece", "protobuf")


@dataclass(frozen=True)
class Build:
    """`label` is the version, with a hash of the source added for anything but a release."""

    label: str
    id: str
    python: Path


def requirement(spec: str) -> str:
    if _RELEASE.fullmatch(version := spec.removeprefix("transformers").removeprefix("==").removeprefix("v")):
        return f"transformers=={version}" + (".*" if re.fullmatch(r"\d+(\.\d+)?", version) else "")
    if _GIT_URL.match(spec):
        return f"transformers @ git+{spec.removeprefix('git+')}"
    checkout = Path(spec).expanduser()
    if (checkout / "pyproject.toml").is_file() or (checkout / "setup.py").is_file():
        return f"transformers @ {checkout.resolve().as_uri()}"
    raise TokcensusError(f"{spec!r} is not a version of transformers, a checkout of it or a git URL")


def prepare(spec: str) -> Build:
    wanted = requirement(spec)
    is_release = "==" in wanted.partition(" ")[0]
    cache = Path(os.environ.get("TOKCENSUS_CACHE") or platformdirs.user_cache_dir("tokcensus"))
    home = cache.absolute() / "environments" / digest([wanted, sys.version])
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    home.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(f"{home}.lock"):
        # A checkout or a branch may have moved since last time; a release has not.
        if not (is_release and (home / "ready").exists() and python.exists()):
            if not python.exists():
                shutil.rmtree(home, ignore_errors=True)
                _uv(spec, "venv", "--python", sys.executable, str(home))
            _uv(
                spec,
                "pip",
                "install",
                "--python",
                str(python),
                "--reinstall-package",
                "transformers",
                wanted,
                *_COMPANIONS,
            )
            (home / "ready").touch()
    installed = dict(
        path.name.removesuffix(".dist-info").split("-") for path in _site(home).glob("*.dist-info")
    )
    label = installed["transformers"] + (
        "" if is_release else f"+{_source_hash(_site(home) / 'transformers')}"
    )
    return Build(
        label, digest([label, *(installed.get(name) for name in ("tokenizers", *_COMPANIONS))]), python
    )


def _site(home: Path) -> Path:
    return next(home.glob("[lL]ib/**/site-packages"))


def _source_hash(package: Path) -> str:
    checksum = hashlib.sha256()
    for source in sorted(package.rglob("*.py")):
        checksum.update(source.read_bytes())
    return checksum.hexdigest()[:8]


def _uv(spec: str, *arguments: str) -> None:
    result = subprocess.run([_find_uv(), "--quiet", *arguments], capture_output=True, text=True, check=False)
    if result.returncode:
        cause = " ".join(re.sub(r"[×╰─▶├│]", " ", result.stderr).split())[:300]
        raise TokcensusError(f"cannot install transformers {spec}: {cause}")


def _find_uv() -> str:
    try:
        from uv import find_uv_bin
    except ImportError:
        if found := shutil.which("uv"):
            return found
        raise TokcensusError(
            'verify needs uv: install it, or run `pip install ".[verify]"` in the checkout'
        ) from None
    return find_uv_bin()
