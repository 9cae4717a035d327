"""Runs uv with the user's package index and certificates, and with none of their pins.

uv obeys a uv.toml or pyproject.toml in the working folder, which may be a stranger's model, and any of its
configs can constrain or override a requirement. So it gets a config of ours, which only says where packages
come from.
"""

import ast
import functools
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import tomli_w
from uv import find_uv_bin

from tokcensus.errors import TokcensusError

# uv's variables on where packages come from and how they get here. The others can change which are chosen.
_KEPT_VARIABLES = re.compile(
    r"UV_(INDEX|DEFAULT_INDEX|EXTRA_INDEX_URL|FIND_LINKS|INSECURE_HOST|KEYRING_PROVIDER|OFFLINE"
    r"|CACHE_DIR|NO_CACHE|HTTP_|CONCURRENT_)"
)
_KEPT_KEYS = (
    "index",
    "index-url",
    "extra-index-url",
    "find-links",
    "no-index",
    "index-strategy",
    "keyring-provider",
    "allow-insecure-host",
    "cache-dir",
)
_PIP_SECTIONS = ("global", "install", ":env:")  # each overrules those before it


class NoSolutionError(TokcensusError):
    """The index was reached, and has no release that fits."""


def run_uv(goal: str, *arguments: str, given: str = "") -> str:
    """Runs uv and gives its output. `goal` completes the error message "cannot ..."."""
    # A package that is built from source runs code, which has no use for the Hub's token.
    variables = {
        name: value
        for name, value in os.environ.items()
        if _KEPT_VARIABLES.match(name) or not name.startswith(("UV_", "HF_", "HUGGING_FACE_"))
    }
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as folder:
        settings, pip = _uv_settings(), _pip_settings(frozenset(os.environ.items()))
        if not _names_default_index(settings):
            settings = _index_of_pip(pip) | settings
        # By its own default, uv does not look past an extra index that has any version of a package.
        settings.setdefault("index-strategy", "unsafe-first-match")
        if "UV_FIND_LINKS" in variables:
            variables["UV_FIND_LINKS"] = ",".join(_usable_links(variables["UV_FIND_LINKS"].split(",")))
        if "cert" in pip:
            variables.setdefault("SSL_CERT_FILE", str(Path(pip["cert"]).expanduser().absolute()))
        config = Path(folder, "settings.toml")
        config.write_text(tomli_w.dumps(settings | {"system-certs": True}), encoding="utf-8")
        command = [find_uv_bin(), "--quiet", "--config-file", str(config), *arguments]
        result = subprocess.run(
            command, input=given, capture_output=True, text=True, check=False, cwd=folder, env=variables
        )
    if result.returncode:
        cause = " ".join(re.sub(r"[×╰─▶├│]", " ", result.stderr).split())[:300]
        raise (NoSolutionError if "No solution found" in cause else TokcensusError)(f"cannot {goal}: {cause}")
    return result.stdout


def shares_files_with(folder: Path) -> bool:
    """Whether uv's cache lies on the same file system as this folder."""
    cache = Path(run_uv("find uv's cache", "cache", "dir").strip())
    nearest = next(path for path in (cache, *cache.parents) if path.exists())
    return nearest.stat().st_dev == folder.stat().st_dev


def _uv_settings() -> dict[str, Any]:
    """Reads the system's uv.toml and the user's own. A project's is never read."""
    home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    named = os.environ.get("UV_CONFIG_FILE")
    paths = [Path(named)] if named else [Path("/etc/uv/uv.toml"), home / "uv/uv.toml"]
    settings: dict[str, Any] = {}
    for path in () if os.environ.get("UV_NO_CONFIG") else filter(Path.is_file, paths):
        try:
            written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise TokcensusError(f"cannot read {path}: {error}") from None
        settings |= written | written.get("pip", {})
    return {key: settings[key] for key in _KEPT_KEYS if key in settings}


def _names_default_index(settings: dict[str, Any]) -> bool:
    in_file = any(isinstance(index, dict) and index.get("default") for index in settings.get("index", ()))
    in_variable = os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL")
    return bool(in_file or in_variable or settings.get("index-url") or settings.get("no-index"))


@functools.cache
def _pip_settings(variables: frozenset[tuple[str, str]]) -> dict[str, str]:
    """Asks pip for its merged settings, which it prints as `global.index-url='...'`. pip starts slowly."""
    command = [sys.executable, "-P", "-m", "pip", "config", "list"]
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False, env=dict(variables)
    )
    if result.returncode:
        raise TokcensusError(f"cannot read pip's settings: {' '.join(result.stderr.split())[-300:]}")
    return {
        key: ast.literal_eval(value)
        for section in _PIP_SECTIONS
        for key, value in re.findall(rf"^{section}\.([\w-]+)=(.*)$", result.stdout, re.MULTILINE)
    }


def _usable_links(links: list[str]) -> list[str]:
    """Makes local links absolute and drops missing ones, at which uv would stop."""
    return [
        link if "://" in link else str(Path(link).expanduser().absolute())
        for link in filter(None, links)
        if "://" in link or Path(link).expanduser().exists()
    ]


def _index_of_pip(pip: dict[str, str]) -> dict[str, Any]:
    settings = {
        "index-url": pip.get("index-url"),
        "extra-index-url": pip.get("extra-index-url", "").split(),
        "find-links": _usable_links(pip.get("find-links", "").split()),
        "no-index": pip.get("no-index", "").lower() in ("1", "true", "yes", "on"),
        "allow-insecure-host": pip.get("trusted-host", "").split(),
        "index-strategy": "unsafe-best-match" if pip.get("extra-index-url") else None,  # as pip has it
    }
    return {key: value for key, value in settings.items() if value}
