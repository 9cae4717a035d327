import shutil

import pytest

from tests.helpers import crawl, made_once, rows
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.demo.builders import t5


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
