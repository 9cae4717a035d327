import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import tokcensus
from tests.helpers import call_cli, call_json, crawl, rows
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import t5
from tokcensus.store.layout import Store
from tokcensus.store.manifest import FORMAT_VERSION
from tokcensus.store.parquet import add_part, read
from tokcensus.store.prune import prune

FORMAT_1 = Path(__file__).with_name("format-1")
FORMAT_4 = Path(__file__).with_name("format-4")
FORMAT_5 = Path(__file__).with_name("format-5")


def blob_keys(store):
    return pl.read_parquet(list(store.glob("blobs/*.parquet")), glob=False)["key"].to_list()


def test_a_store_in_format_1_opens_whole(store):
    shutil.copytree(FORMAT_1, store)
    assert rows(store, "SELECT count(*) FROM snapshots") == [(2,)]
    columns = (
        "repo_id, subfolder, family, extra_ids, sentinel_order, sentinel_0_id, tag_pair_count, verified_v4"
    )
    assert rows(store, f"SELECT {columns} FROM tokenizers ORDER BY 1") == [
        ("example/donut", "processor", "donut", None, "none", None, 1, True),
        ("example/t5", "", "t5", 100, "reversed", 1602, 0, True),
    ]
    assert rows(store, "SELECT DISTINCT outcome, basis FROM outcomes WHERE release = '4.57'") == [
        ("works", "verified")
    ]
    assert rows(store, "SELECT status FROM repos WHERE repo_id = 'example/gated'") == [("gated",)]
    assert rows(store, "SELECT repo_id, change FROM changes") == [("example/donut", "new")]


def test_a_store_in_format_4_opens_whole(store):
    shutil.copytree(FORMAT_4, store)
    columns = "repo_id, is_private, sentinel_0_id, list_contains(files, 'chat_template.jinja')"
    assert rows(store, f"SELECT {columns} FROM tokenizers JOIN repos USING (repo_id) ORDER BY 1") == [
        ("example/large", False, 1505, False),  # only the ends of its tokenizer.json are held
        ("example/private", True, 45, True),
        ("naver-clova-ix/donut-base", False, None, False),
    ]
    assert rows(store, "SELECT DISTINCT outcome, basis FROM outcomes WHERE release = '5.27'") == [
        ("works", "verified")
    ]
    assert rows(store, "SELECT verdict, count(*) FROM input_upgrades GROUP BY ALL ORDER BY 1") == [
        ("changed", 1),
        ("same", 2),
    ]
    assert rows(store, "SELECT repo_id, change FROM changes") == [("example/private", "new")]
    latest = Store(store).manifest()
    assert (latest.scope.authors, latest.private_count) == (("example", "naver-clova-ix"), 1)


def test_a_store_in_format_5_opens_whole(store):
    shutil.copytree(FORMAT_5, store)
    assert rows(store, "SELECT repo_id FROM repos WHERE is_gated") == [("example/gated",)]
    assert rows(
        store, "SELECT repo_id, outcome, loaded_class FROM verified WHERE transformers = '4.57.6' ORDER BY 1"
    ) == [
        ("example/gated", "loads", "T5TokenizerFast"),
        ("example/japanese", "unknown", None),
        ("example/large", "loads", "T5TokenizerFast"),
        ("example/lookalike", "fails", None),
        ("example/pipeline", "loads", "T5Tokenizer"),
        ("example/spaces", "loads", "T5TokenizerFast"),
    ]
    assert rows(
        store, "SELECT repo_id FROM tokenizers WHERE 'additional_chat_templates/rag.jinja' IN files"
    ) == [("example/gated",)]
    assert rows(store, "SELECT loads_v4 FROM tokenizers WHERE repo_id = 'example/lookalike'") == [(False,)]


def test_a_missing_package_in_an_older_result_is_no_failure(store):
    shutil.copytree(FORMAT_4, store)
    results = pl.concat(map(read, store.glob("verified/*.parquet"))).filter(transformers="5.27.1")
    error = "ModuleNotFoundError: No module named 'fugashi' in /home/alice/env/x.py"
    add_part(
        store / "verified",
        results.with_columns(outcome=pl.lit("fails"), error=pl.lit(error), verified_at=pl.lit("2099")),
    )
    assert rows(store, "SELECT DISTINCT basis FROM outcomes WHERE release = '5.27'") == [("predicted",)]
    assert rows(store, "SELECT DISTINCT error FROM verified WHERE loads IS NULL") == [
        (error.replace("/home/alice/env", "…"),)
    ]


def test_the_current_format_has_a_sample():
    sample = Store(Path(__file__).with_name(f"format-{FORMAT_VERSION}"))
    assert sample.manifest().format_version == FORMAT_VERSION


def test_any_snapshot_opens_by_id(history, store):
    ids = [row["snapshot_id"] for row in call_json("snapshots", "--store", store)]
    declared = [tokcensus.open(store, snapshot).tokenizers["extra_ids"][0] for snapshot in ids]
    assert declared == [1, 2, 3]
    assert "no snapshot 'x'" in call_cli("analyze", "--store", store, "--snapshot", "x", code=2).stderr


def test_facts_are_rebuilt_from_the_raw_files_alone(history, store):
    before = rows(store, "tokenizers")
    shutil.rmtree(store / "derived")
    assert rows(store, "tokenizers") == before
    assert len(blob_keys(store)) == len(set(blob_keys(store)))


def test_pruning_keeps_all_that_the_remaining_snapshots_need(history, store):
    before, blobs = rows(store, "tokenizers"), len(blob_keys(store))
    assert call_cli("prune", "--store", store, "--keep", "1", "--dry-run").stdout.count("Would remove") == 2
    assert len(prune(Store(store), 1)) == 2
    assert len(blob_keys(store)) == blobs - 8
    shutil.rmtree(store / "derived")
    assert rows(store, "tokenizers") == before


def test_pruning_spares_the_last_complete_crawl(serve, store):
    hub = serve(FakeRepo("o/m", t5()), FakeRepo("o/steady", t5()))
    crawl(hub, store)
    complete = crawl(hub, store)
    hub.repos["o/m"].commit(t5(count=4))
    hub.fault = lambda kind, request: 500 if "o/m/" in request.path else None
    incomplete = crawl(hub, store)
    prune(Store(store), 1)
    assert Store(store).manifests() == [complete, incomplete]


def test_a_newer_format_is_refused_by_readers_and_writers(history, serve, store):
    hub = serve()
    manifest = next(store.glob("snapshots/*/manifest.json"))
    manifest.write_text(json.dumps({"format_version": 99}))
    for action in (lambda: tokcensus.open(store), lambda: crawl(hub, store), lambda: prune(Store(store), 1)):
        with pytest.raises(tokcensus.TokcensusError, match=r"format 99.*upgrade"):
            action()


def test_a_snapshot_without_its_manifest_is_invisible(history, store):
    (store / "snapshots" / Store(store).manifest().snapshot_id / "manifest.json").unlink()
    assert rows(store, "SELECT extra_ids FROM tokenizers WHERE repo_id = 'o/m'") == [(2,)]
