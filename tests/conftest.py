import contextlib

import pytest
from hypothesis import settings

from tests.helpers import made_once, run_cli
from tests.hub_server import FakeHub

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def store(tmp_path):
    # Paths are patterns to DuckDB and polars, so every test has a name that would break as one.
    return tmp_path / "store [it's a=1]"


@pytest.fixture
def serve(monkeypatch):
    """Starts Hubs on loopback, and shortens the waits between retries."""
    monkeypatch.setattr("tokcensus.hub.client._jittered", lambda first_delay, tries: 0.002)
    with contextlib.ExitStack() as stack:
        yield lambda *repos, **options: stack.enter_context(FakeHub(repos, **options))


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory):
    """The demo, with its report. Tests only read it."""
    return made_once(tmp_path_factory, "demo", lambda path: run_cli("demo", "--store", path))
