"""A tokenizer.json is held whole, and a section that is already held is not downloaded again."""

import base64
import random

import pytest

from tests.helpers import JSON, crawl, crawled, edited
from tests.hub_server import FakeRepo
from tests.hub_server.repos import in_lfs
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import t5, words
from tokcensus.files import names
from tokcensus.store.blobs import BlobStore

LARGE = words(4000)
TABLE = base64.b64encode(random.Random(0).randbytes(150_000)).decode()


def fine_tune(*added, table=TABLE, vocabulary=LARGE):
    normalizer = {"type": "Precompiled", "precompiled_charsmap": table} if table else None
    return edited(t5(count=2, vocabulary=vocabulary, added=added), JSON, normalizer=normalizer)


def served_bytes(hub):
    return sum(seen.size for seen in hub.file_requests if seen.status == 206)


def assert_held_whole(hub, store):
    blobs = BlobStore(store / "blobs")
    for name, repo in hub.repos.items():
        (folder,) = crawled(store)[name].folders
        held = {ref.name: blobs.get(ref.blob).data for ref in folder.files if ref.is_whole}
        assert held == {path: file.read() for path, file in repo.files.items() if names.is_loaded(path)}


@pytest.mark.parametrize("table", [None, TABLE], ids=["no table", "table"])
@pytest.mark.parametrize("use_trees", [True, False])
def test_fine_tunes_fetched_at_once_cost_one_file_and_their_heads(serve, store, table, use_trees):
    hub = serve(*(FakeRepo(f"o/m{n}", fine_tune(f"<t{n}>", table=table)) for n in range(8)), latency=0.01)
    crawl(hub, store, options=CrawlOptions(use_trees=use_trees))
    assert_held_whole(hub, store)
    assert served_bytes(hub) <= hub.repos["o/m0"].files[JSON].size + 7 * 40 * 1024


@pytest.mark.parametrize("signs_ranges", [False, True])
def test_a_later_crawl_joins_a_long_head_in_lfs_through_either_kind_of_link(serve, store, signs_ranges):
    hub = serve(FakeRepo("o/base", fine_tune()), signs_ranges=signs_ranges)
    crawl(hub, store)
    hub.add(FakeRepo("o/tuned", in_lfs(fine_tune(*(f"<t{n}>" for n in range(300))), JSON)))
    hub.log.clear()
    crawl(hub, store)
    assert_held_whole(hub, store)
    assert served_bytes(hub) < hub.repos["o/tuned"].files[JSON].size / 3


@pytest.mark.parametrize(
    "other",
    [
        fine_tune(vocabulary=[*LARGE[:3000], LARGE[3001], LARGE[3000], *LARGE[3002:]]),
        fine_tune(table=TABLE[:-8] + "AAAAAAAA"),
        fine_tune(table=TABLE[:100_000]),
        fine_tune(table=TABLE * 3),
        {JSON: {"model": None} | fine_tune()[JSON]},
    ],
    ids=[
        "two ids swapped",
        "a table that ends otherwise",
        "a shorter table",
        "a longer table",
        "model first",
    ],
)
def test_a_file_that_only_begins_like_a_held_one_is_fetched(serve, store, other):
    hub = serve(FakeRepo("o/base", fine_tune()), FakeRepo("o/other", other))
    crawl(hub, store, options=CrawlOptions(workers=1))
    assert_held_whole(hub, store)


@pytest.mark.parametrize("ignores_range", [False, True])
def test_a_mirror_that_names_no_hash_serves_every_byte(serve, store, ignores_range):
    repos = (FakeRepo(f"o/m{n}", fine_tune(f"<t{n}>")) for n in range(2))
    hub = serve(*repos, is_plain=True, ignores_range=ignores_range)
    crawl(hub, store, options=CrawlOptions(workers=1))
    assert_held_whole(hub, store)


@pytest.mark.parametrize("garbled", range(3))
def test_a_range_that_is_garbled_on_the_way_is_fetched_again(serve, store, garbled):
    hub, faults = serve(FakeRepo("o/m", fine_tune())), ["garbage", *[None] * garbled]
    hub.fault = lambda kind, request: (
        faults.pop() if faults and kind == "cache" and JSON in request.path else None
    )
    crawl(hub, store)
    assert faults == []
    assert_held_whole(hub, store)
