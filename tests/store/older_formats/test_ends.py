"""A store whose crawls read only the ends of tokenizer.json keeps its facts, and grows with whole files."""

import json
import shutil
from pathlib import Path

from tests.helpers import JSON, call_cli, changes, crawl, crawled, rows
from tests.hub_server import FakeRepo
from tokcensus.files import names
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.prune import prune

FORMAT_4 = Path(__file__).parents[1] / "format-4"
FACTS = "SELECT sentinel_0_id, vocabulary_size, finding_codes FROM tokenizers WHERE repo_id = 'example/large'"


def serve_as_it_was(serve, store):
    """The sample's large repo, of whose files `verify` fetched all but special_tokens_map.json."""
    old, blobs = crawled(store)["example/large"], BlobStore(store / "blobs")
    files = {ref.name: blobs.get(ref.content_id).data for ref in old.folders[0].files if ref.blob}
    repo = FakeRepo(old.repo_id, files | {names.SPECIAL_TOKENS_MAP: {}})
    repo.sha = old.revision
    hub = serve(repo)
    for path in store.glob("snapshots/*/manifest.json"):
        manifest = json.loads(path.read_text())
        path.write_text(json.dumps(manifest | {"scope": manifest["scope"] | {"endpoint": hub.url}}))
    return hub


def test_a_crawl_fetches_what_an_older_one_left_out_of_an_unchanged_repo(serve, store):
    shutil.copytree(FORMAT_4, store)
    before, hub = rows(store, FACTS), serve_as_it_was(serve, store)
    crawl(hub, store)
    assert {seen.path.rpartition("/")[2] for seen in hub.file_requests} == {names.SPECIAL_TOKENS_MAP}
    assert all(ref.is_whole for ref in crawled(store)["example/large"].folders[0].files)
    assert rows(store, FACTS) == before


def test_reading_the_whole_file_is_no_edit(serve, store):
    shutil.copytree(FORMAT_4, store)
    hub = serve_as_it_was(serve, store)
    hub.repos["example/large"].commit({"README.md": b"edited"})
    crawl(hub, store)
    assert "example/large" not in changes(store)


def test_the_ends_survive_a_prune_that_rewrites_their_part(store):
    shutil.copytree(FORMAT_4, store)
    refs = {ref.name: ref for ref in crawled(store)["example/large"].folders[0].files}
    ends = BlobStore(store / "blobs").get(refs[JSON].blob)
    prune(Store(store), 1)
    BlobStore(store / "blobs").keep_only({refs[JSON].content_id})
    assert BlobStore(store / "blobs").get(ends.key) == ends
    assert ends.data.rstrip().endswith(b"}")


def test_an_older_comparison_is_marked_and_clears_nothing_in_a_new_crawl(serve, store):
    shutil.copytree(FORMAT_4, store)
    shown = call_cli("analyze", "--store", store, figures=["upgrade_effects"]).stdout
    assert "an earlier tokcensus tried English prose only" in shown

    crawl(serve_as_it_was(serve, store), store)

    assert rows(store, "SELECT DISTINCT ids_change FROM tokenizers") == [(None,)]
