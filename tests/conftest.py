import contextlib
import functools
import gc
import os
import shutil

import pytest
from huggingface_hub import constants
from hypothesis import settings
from typer.testing import CliRunner

from tests.helpers import cache_without_results, crawl, made_once, rows, run_cli, without_loads
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.cli import app
from tokcensus.cli.options import spread_values
from tokcensus.demo.builders import t5
from tokcensus.hub.settings import trusted_certificates

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

gc.set_threshold(100_000)  # as the command does
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy's idle threads spin in each new process


def pytest_addoption(parser):
    parser.addoption(
        "--all-folders", action="store_true", help="Load each reference folder, not every fifth."
    )


def pytest_collection_modifyitems(items):
    """The longest tests go first. At the end, they would leave the other workers idle."""
    items.sort(key=lambda item: ("test_real_folders" not in item.nodeid, "tests/verify/" not in item.nodeid))


@pytest.fixture
def some_of(request):
    """Picks the reference folders for a test with real loads, since all of them take CI ten minutes."""
    return lambda names: sorted(names)[:: 1 if request.config.getoption("all_folders") else 5]


@pytest.fixture
def store(tmp_path):
    # Paths are patterns to DuckDB and polars, so every test has a name that would break as one.
    return tmp_path / "store [it's a=1]"


# Reading the system's certificates takes half of a small crawl.
_certificates_read_once = functools.cache(trusted_certificates)


@pytest.fixture
def serve(monkeypatch):
    """Starts Hubs on loopback, and shortens the waits between retries."""
    monkeypatch.setattr("tokcensus.hub.client._jittered", lambda first_delay, tries: 0.002)
    monkeypatch.setattr("tokcensus.hub.settings.trusted_certificates", _certificates_read_once)
    with contextlib.ExitStack() as stack:
        yield lambda *repos, **options: stack.enter_context(FakeHub(repos, **options))


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory):
    """The demo, with its report. Tests only read it."""
    return made_once(tmp_path_factory, "demo", lambda path: run_cli("demo", "--store", path))


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKCENSUS_CACHE", cache_without_results(tmp_path))


@pytest.fixture
def run(own_cache, tmp_path, monkeypatch):
    """Runs a command in this process, which spares seconds, and with a cache that holds no results."""
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.chdir(tmp_path)

    def command(*arguments, hub=None, code=0):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", hub is None)
        if hub:
            monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        result = CliRunner().invoke(app, spread_values(without_loads(arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.stdout

    return command


@pytest.fixture
def history(tmp_path_factory, store):
    """A store of three crawls, in which o/m has extra_ids 1, 2 and 3, with all its tables made."""

    def make(path):
        with FakeHub([FakeRepo("o/m", t5()), FakeRepo("o/steady", t5())]) as hub:
            for count in (1, 2, 3):
                hub.repos["o/m"].commit(t5(count=count))
                crawl(hub, path, derives=True)
        rows(path, "changes")

    return shutil.copytree(made_once(tmp_path_factory, "history", make), store)
