"""Keeps a worker to its own folder and its environment, and ends it with its parent."""

from __future__ import annotations

import contextlib
import ctypes
import importlib.util
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

_PR_SET_PDEATHSIG = 1
# What the dynamic linker, and the libraries that it loads, read.
_SYSTEM_PATHS = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/etc/ld.so.cache"),
    *("/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def limit_process(parent_id: int, memory_bytes: int) -> None:
    _end_with_parent(parent_id)
    with contextlib.suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    sys.addaudithook(_refuse_network_and_pickles)


def restrict_access(landlock_path: str | None, bytecode: str | None) -> None:
    """Has Linux deny any other file, program or connection. `landlock_path` is that of landlockpy."""
    if landlock_path is None or sys.version_info < (3, 10):
        return
    landlock = _import_file("landlockpy", landlock_path)
    if not _has_landlock(landlock):
        return
    access, scope = landlock.AccessFS, landlock.Scope
    reading = access.READ_FILE | access.READ_DIR
    writing = access.WRITE_FILE | access.TRUNCATE | access.MAKE_REG | access.MAKE_DIR
    with landlock.Ruleset(scoped=scope.SIGNAL | scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in filter(os.path.exists, [*_environment_paths(), bytecode or ""]):
            rules.allow_path(path, reading if Path(path).is_dir() else access.READ_FILE)
        rules.allow_path(os.devnull, access.READ_FILE | access.WRITE_FILE | access.TRUNCATE)
        rules.allow_path(".", reading | writing | access.REMOVE_FILE | access.REMOVE_DIR)
        rules.restrict()


def _has_landlock(landlock: Any) -> bool:
    try:
        return bool(landlock.supported())
    except OSError:  # a container's seccomp profile may refuse the call
        return False


def _environment_paths() -> set[str]:
    """An editable install, or a package that is made of links, lies outside sys.path."""
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    paths = (Path(file) for file in files if isinstance(file, str))
    parents = {(path.resolve() if path.is_symlink() else path).parent for path in paths}
    folders = {str(parent.resolve()) for parent in parents}
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    beside = (f"{prefix}/{name}" for prefix in (sys.prefix, sys.base_prefix) for name in ("lib", "share"))
    return {*sys.path, *folders, *libraries, *beside, *_SYSTEM_PATHS}


def _import_file(name: str, path: str) -> Any:
    """From tokcensus's own environment, none of which may come onto the build's path."""
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _end_with_parent(parent_id: int) -> None:
    def wait() -> None:
        while os.getppid() == parent_id:
            time.sleep(0.5)
        os._exit(1)

    # A thread gets no turn while native code loops, so the kernel does it where it can.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        if os.getppid() != parent_id:
            os._exit(1)
    elif sys.platform != "win32":
        threading.Thread(target=wait, daemon=True).start()


def _refuse_network_and_pickles(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect":
        raise PermissionError("the network is off during verification")
    # Bloom's and Cohere's classes edit their own steps by way of pickle.
    if event == "pickle.find_class" and not arguments[0].startswith("tokenizers."):
        raise PermissionError("a pickle can run code, so none is read during verification")
