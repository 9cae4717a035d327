"""A damaged store gives the right figure, or names the file; never a wrong one."""

import re
import shutil

import pytest

import tokcensus
from tests.helpers import call_cli, crawl, rows
from tests.hub_server import FakeRepo
from tests.store.test_snapshots import FORMAT_1
from tokcensus.demo.builders import t5
from tokcensus.query.survey import Survey
from tokcensus.report.figures import answer
from tokcensus.store.layout import Store
from tokcensus.store.parquet import add_part, read
from tokcensus.store.prune import prune

FIGURES = """
    SELECT (SELECT sum(extra_ids) FROM tokenizers),
        (SELECT count(*) FROM tokens), (SELECT count(*) FROM outcomes)
"""
RIGHT = [(103, 109, 6)]


def lose(path):
    path.unlink()


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data)


def snapshot(store, position):
    return store / "snapshots" / Store(store).manifests()[position].snapshot_id


def refused(path):
    return pytest.raises(tokcensus.TokcensusError, match=re.escape(str(path)))


@pytest.mark.parametrize(
    ("harm", "tables"),
    [
        (flip_a_byte, ["tokenizer_folders"]),
        (lose, ["inputs", "predictions"]),
        (lose, ["token_sets", "filesets"]),
    ],
)
def test_derived_data_is_rebuilt(history, harm, tables):
    for table in tables:
        for path in history.glob(f"derived/**/{table}.parquet"):
            harm(path)
    assert rows(history, FIGURES) == RIGHT


@pytest.mark.parametrize("harm", [lose, flip_a_byte])
@pytest.mark.parametrize("table", ["repos", "folders"])
def test_a_damaged_snapshot_is_refused_by_its_file(history, harm, table):
    harm(part := snapshot(history, -1) / f"{table}-00000.parquet")
    with refused(part):
        tokcensus.open(history)


def test_an_old_format_is_refused_by_its_file_too(store):
    shutil.copytree(FORMAT_1, store)
    lose(part := snapshot(store, -1) / "folders-00000.parquet")
    assert f"{part} is missing" in call_cli("sql", "repos", "--store", store, code=2).stderr


def test_lost_results_of_verify_are_refused(history):
    part = add_part(history / "verified", read(next(FORMAT_1.glob("verified/*"))))
    lose(part)
    with refused(part):
        tokcensus.open(history)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["folders-00000.parquet", "manifest.json"])
def test_a_damaged_old_snapshot_blocks_only_what_needs_it(history, name):
    shutil.rmtree(history / "derived")
    (part := snapshot(history, 1) / name).write_bytes(b"garbled")
    assert rows(history, FIGURES) == RIGHT
    for query in ("changes", "trend"):
        with refused(part):
            rows(history, query)
    assert str(part) in answer(Survey(history), Survey.question("what_changed")).sentence

    prune(Store(history), 1)
    assert len(list(history.glob("snapshots/*"))) == 1
    assert rows(history, "changes") == []


def test_kept_trend_rows_outlast_the_files_of_their_crawl(history):
    lose(snapshot(history, 0) / "repos-00000.parquet")
    assert len({period for period, *_ in rows(history, "trend")}) == 3


def test_a_crawl_fetches_lost_blobs_again_past_a_damaged_snapshot(serve, store):
    hub = serve(FakeRepo("o/m", t5(count=3)), FakeRepo("o/steady", t5()))
    crawl(hub, store, derives=True)
    crawl(hub, store)
    lose(snapshot(store, 1) / "repos-00000.parquet")
    lose(part := next(store.glob("blobs/*.parquet")))
    shutil.rmtree(store / "derived")
    with refused(part):
        tokcensus.open(store, snapshot(store, 0).name)
    crawl(hub, store)
    assert rows(store, FIGURES) == RIGHT


def test_a_prune_of_the_previous_crawl_leaves_an_open_one_with_no_changes(history):
    survey = Survey(history)
    prune(Store(history), 1)
    assert survey.lookup("recent_changes") == []


def test_a_prune_under_an_open_crawl_is_a_message(history):
    survey = Survey(history, snapshot(history, 0).name)
    prune(Store(history), 1)
    with pytest.raises(tokcensus.TokcensusError, match="If `prune` was running"):
        answer(survey, Survey.question("families"))
