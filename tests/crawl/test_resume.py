import contextlib
import resource
import signal
import sqlite3
import subprocess
import time

import pytest

import tokcensus
from tests.helpers import call_cli, cli_command, cli_environment, crawl, rows
from tests.hub.test_joining import assert_held_whole, fine_tune
from tests.hub_server import FakeRepo
from tests.hub_server.population import population
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.crawl.journal import Journal, StagedBlobs
from tokcensus.files.records import Repo, whole_blob
from tokcensus.hub.metadata import Listed
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope

COUNT = 120


@pytest.fixture
def hub(serve):
    return serve(*population(COUNT, vocabulary_size=60)[0], page_size=10)


def arguments(store):
    return ("crawl", "--store", store, "--limit", "all", "--workers", "4")


@contextlib.contextmanager
def stuck_crawl(hub, store, kind, after):
    """A crawl in its own process, held up once the Hub has answered so many requests of one kind."""
    hub.fault = lambda asked, request: "hang" if asked == kind and len(hub.requests(kind)) >= after else None
    command = cli_command(*arguments(store))
    with subprocess.Popen(command, env=cli_environment(hub), stderr=subprocess.PIPE, text=True) as process:
        try:
            deadline = time.monotonic() + 60
            while len(hub.requests(kind)) <= after:
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.01)
            yield process
        finally:
            process.kill()
    hub.fault = lambda asked, request: None
    hub.log.clear()


def assert_whole(store):
    assert rows(store, "SELECT count(*), count(DISTINCT repo_id) FROM tokenizers") == [(COUNT, COUNT)]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_fetching_resumes_where_it_stopped(hub, store, stop):
    with stuck_crawl(hub, store, "tree", 80) as process:
        process.send_signal(stop)
        error = process.communicate(timeout=30)[1]
    assert stop == signal.SIGKILL or (process.returncode, "resumes" in error) == (130, True)
    assert Store(store).manifests() == []
    assert "Resuming" in call_cli(*arguments(store), hub=hub).stderr
    assert hub.requests("listing") == []
    assert len(hub.requests("tree")) <= COUNT - 80 + 4
    assert_whole(store)


@pytest.mark.slow
@pytest.mark.parametrize("has_cursor_expired", [False, True])
def test_the_listing_resumes_from_its_cursor(hub, store, has_cursor_expired):
    with stuck_crawl(hub, store, "listing", 6):
        hub.cursor_epoch += has_cursor_expired
    call_cli(*arguments(store), hub=hub)
    first_pages = [seen for seen in hub.log if "sort=createdAt" in seen.path and "cursor" not in seen.path]
    assert len(first_pages) == has_cursor_expired
    assert_whole(store)


def test_a_section_that_a_stopped_crawl_had_not_written_is_fetched_again(serve, store):
    hub = serve(*(FakeRepo(f"o/m{n}", fine_tune(f"<t{n}>")) for n in range(3)))
    hub.fault = lambda kind, request: 402 if "o/m2" in request.path else None
    with pytest.raises(tokcensus.TokcensusError, match="resumes"):
        crawl(hub, store, options=CrawlOptions(workers=1))
    hub.fault = lambda kind, request: None
    crawl(hub, store)
    assert_held_whole(hub, store)


@pytest.mark.slow
def test_a_second_crawl_is_refused_while_readers_go_on(hub, store):
    crawl(hub, store, limit=5)
    hub.log.clear()
    notebook = tokcensus.open(store)
    with stuck_crawl(hub, store, "tree", 30):
        assert "another crawl is already running" in call_cli(*arguments(store), hub=hub, code=2).stderr
        assert tokcensus.open(store).repos.height == 5
    crawl(hub, store)
    assert notebook.repos.height == 5
    assert_whole(store)


@pytest.mark.slow
def test_a_full_disk_is_a_message_and_the_crawl_resumes(hub, store):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    command = cli_command(*arguments(store))
    result = subprocess.run(
        command, env=cli_environment(hub), capture_output=True, text=True, preexec_fn=fill_the_disk
    )
    assert (result.returncode, "cannot write to" in result.stderr) == (2, True)
    assert "Resuming" in call_cli(*arguments(store), hub=hub).stderr
    assert_whole(store)


def test_nothing_is_committed_after_a_write_has_failed(tmp_path):
    with Journal(tmp_path / "journal.sqlite", Scope("repos")) as journal:
        journal.add(Listed(Repo("o/m", "named")))
        journal.commit()
        blobs = StagedBlobs(journal, BlobStore(tmp_path / "blobs"))
        blobs.add(whole_blob(b"lost in the rollback"))
        journal.database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(sqlite3.OperationalError, match="full"):
            blobs.add(whole_blob(b"x" * 100_000))
        with pytest.raises(sqlite3.OperationalError, match="full"):
            journal.finish("o/m", Repo("o/m", "named", status="ok"))
    with Journal(tmp_path / "journal.sqlite", Scope("repos")) as journal:
        assert journal.count_pending() == 1
