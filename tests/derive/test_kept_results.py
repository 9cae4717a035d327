import ast
import re
import shutil
import tempfile

import polars as pl
import pytest
from msgspec.structs import replace

import tokcensus
from tests.helpers import ROOT, rows
from tests.store.test_snapshots import FORMAT_1, blob_keys
from tokcensus.crawl.publish import publish_files
from tokcensus.derive.versions import python_meaning, sql_words
from tokcensus.files.records import FileRef, Folder, Repo, whole_blob
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope
from tokcensus.store.parquet import add_part
from tokcensus.store.prune import prune
from tokcensus.store.snapshots import read_repos, write_snapshot


def files(store, pattern="**/*"):
    return {path: path.stat().st_mtime_ns for path in store.glob(pattern) if path.is_file()}


def kept(store, table):
    return pl.read_parquet(list(store.glob(f"derived/[fv]*/*/{table}.parquet")), glob=False)


def test_each_input_is_parsed_and_judged_once_over_all_crawls(history):
    assert sorted(kept(history, "facts")["extra_ids"]) == [1, 2, 3, 100]
    assert kept(history, "predictions").select("input_id", "release").is_unique().all()


def test_opening_writes_nothing_and_needs_only_the_crawl_asked_for(history):
    latest = Store(history).manifest().snapshot_id
    for path in [*history.glob("snapshots/*/*.parquet"), *history.glob("blobs/*")]:
        if path.parent.name != latest:
            path.unlink()
    for step in history.glob("derived/[fv]*/"):
        shutil.rmtree(step)
    before = files(history)
    assert rows(history, "SELECT repo_id, change FROM changes") == [("o/m", "edited")]
    assert files(history) == before


def test_a_new_rule_version_judges_again_and_parses_nothing(history, monkeypatch):
    monkeypatch.setattr("tokcensus.derive.results.rules_version", lambda: "new")
    monkeypatch.setattr("tokcensus.derive.crawls.tables_version", lambda: "new")
    shutil.rmtree(history / "blobs")
    assert tokcensus.open(history).tokenizers["loads_v4"].all()
    assert (history / "derived/verdicts-new").is_dir()


def test_a_read_only_store_opens_even_with_nothing_kept(history, monkeypatch):
    def refuse(dir):
        raise PermissionError(dir)

    shutil.rmtree(history / "derived")
    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # no permission stops root, whom CI runs as
    before = files(history)
    assert rows(history, "SELECT extra_ids FROM tokenizers ORDER BY 1") == [(3,), (100,)]
    assert files(history) == before


def test_only_a_change_of_meaning_changes_a_version():
    source = (ROOT / "pipeline/tokcensus/facts/files.py").read_text()
    reworded = source.replace("The known files", "Files").replace("# Beside", "#\n    # Next to")
    assert reworded != source
    assert python_meaning(reworded) == python_meaning(source)
    assert python_meaning(source.replace("sorted(", "list(")) != python_meaning(source)
    assert sql_words("-- It's a rule\nSELECT  'a' /* x */") == sql_words("SELECT\n'a' -- other")
    assert sql_words("SELECT 'a -- b'") != sql_words("SELECT 'a -- c'")


def test_a_version_overlooks_nothing_in_the_parser_but_prose():
    def statements(source):
        nodes = ast.walk(ast.parse(source))
        return [ast.unparse(node) for node in nodes if isinstance(node, ast.Assign | ast.Return | ast.Call)]

    for path in (
        p
        for step in ("files", "parse", "facts", "profiles")
        for p in ROOT.glob(f"pipeline/tokcensus/{step}/**/*.py")
    ):
        # A class whose body is a docstring alone would not parse without it.
        source = re.sub(r"(?m)^(class .*:\n)", r"\1    pass\n", path.read_text())
        assert statements("\n".join(python_meaning(source))) == statements(source)


def test_a_prune_that_was_cut_short_finishes_on_a_rerun(history, monkeypatch):
    blobs = len(blob_keys(history))
    with monkeypatch.context() as cut:
        cut.setattr("tokcensus.store.blobs.remove_part", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            prune(Store(history), 1)
    assert prune(Store(history), 1) == []
    assert len(blob_keys(history)) == blobs - 8  # for each of two commits, three files and a vocabulary
    assert sorted(kept(history, "facts")["extra_ids"]) == [3, 100]
    assert [kept(history, table).height for table in ("filesets", "token_sets", "predictions")] == [2, 109, 6]
    assert len(list(history.glob("derived/crawls-*/*/"))) == 1


def test_a_verified_result_passes_to_a_later_crawl_and_survives_a_prune(store):
    """The later crawl has another config.json, and knows the hash of spiece.model."""
    shutil.copytree(FORMAT_1, store)
    old, blobs = Store(store).manifest(), BlobStore(store / "blobs")
    (repo,) = (repo for repo in read_repos(Store(store), old) if repo.repo_id == "example/t5")
    files = {ref.name: ref for ref in repo.folders[0].files}
    blobs.add(config := whole_blob(blobs.get(files["config.json"].blob).data + b"\n"))
    files["config.json"] = FileRef("config.json", config.key)
    files["spiece.model"] = FileRef("spiece.model", "0" * 64 + ":unread")
    later = replace(old, snapshot_id="20270101T000000Z", sequence=9, repo_count=1)
    write_snapshot(Store(store), later, [repo.with_folders([Folder("", tuple(files.values()))])])

    verified = "SELECT outcome, basis FROM outcomes WHERE release = '4.57'"
    assert rows(store, verified) == [("works", "verified")]
    assert len(prune(Store(store), 1)) == 2
    shutil.rmtree(store / "derived")
    assert rows(store, verified) == [("works", "verified")]


def test_an_old_result_is_no_outcome_for_repos_whose_deciding_file_was_never_told_apart(store):
    blobs = [whole_blob(b'{"tokenizer_class": "BertTokenizer"}')]
    folder = Folder("", (FileRef("tokenizer_config.json", blobs[0].key), FileRef("vocab.txt")))
    repos = [(Repo(name, "named").with_folders([folder]), blobs) for name in ("o/a", "o/b")]
    publish_files(Store(store), Scope("paths"), repos)
    stamp = {"transformers": "4.57.6", "build_id": "", "verified_at": ""}
    add_part(
        store / "verified", pl.DataFrame([{"fileset_id": folder.fileset_id, "outcome": "fails"} | stamp])
    )
    assert rows(store, "SELECT count(*) FROM verified") == [(2,)]
    assert rows(store, "SELECT DISTINCT outcome, basis FROM outcomes") == [(None, "predicted")]
