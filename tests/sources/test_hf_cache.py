import os
import shutil
from unittest import mock

import pytest
from huggingface_hub import constants, hf_hub_download, hf_hub_url, snapshot_download
from huggingface_hub.errors import EntryNotFoundError

from tests.helpers import (
    CONFIG,
    JSON,
    MODEL,
    SPIECE,
    call_json,
    rows,
    run_cli,
    write_folder,
)
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.cli.crawl_inputs import crawl_inputs
from tokcensus.demo.builders import donut, t5
from tokcensus.errors import TokcensusError
from tokcensus.sources.local import find_inputs
from tokcensus.sources.target import read_target
from tokcensus.store.layout import Store

LISTED_NAME = "naver-clova-ix/donut-base"
WHOLE = ("o/whole", "o/pipeline", LISTED_NAME, "o/donut-copy", "o/moved", "o/dead", "o/lost", "o/bare")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """HF_HOME as huggingface_hub fills it, with the commit that should be read of each repo."""
    home = tmp_path_factory.mktemp("home") / "huggingface"
    files = dict.fromkeys((*WHOLE, "o/config-only", "o/half", "o/json-only"), t5()) | {
        "o/pipeline": {f"tokenizer_2/{name}": value for name, value in t5().items()},
        "o/bare": {MODEL: t5()[MODEL]},
        "o/no-vocabulary": {CONFIG: t5()[CONFIG]},
        LISTED_NAME: donut(),
        "o/donut-copy": donut(),
    }
    hub = FakeHub(FakeRepo(*item) for item in files.items())
    # With telemetry on, the library also calls its default endpoint.
    with hub, mock.patch.object(constants, "HF_HUB_DISABLE_TELEMETRY", True):
        assert hf_hub_url("o/whole", JSON, endpoint=hub.url).startswith(hub.url)
        where = {"endpoint": hub.url, "cache_dir": home / "hub", "token": False}
        commits = {name: repo.sha for name, repo in hub.repos.items()}
        for name in WHOLE:
            snapshot_download(name, **where)
        hub.repos["o/moved"].commit({"README.md": b"new"})
        parts = {"o/config-only": MODEL, "o/moved": MODEL, "o/half": CONFIG, "o/json-only": JSON}
        for name, file in (parts | {"o/no-vocabulary": CONFIG}).items():
            hf_hub_download(name, file, **where)
        for file in (SPIECE, JSON, "tokenizer.model"):
            with pytest.raises(EntryNotFoundError):
                hf_hub_download("o/no-vocabulary", file, **where)
    next(home.glob(f"hub/models--o--dead/snapshots/*/{JSON}")).resolve().unlink()
    shutil.rmtree(home / "hub/models--o--lost/blobs")
    shutil.copytree(home / "hub/models--o--whole", home / "hub/datasets--o--texts", symlinks=True)
    (home / "hub/models--o--whole/blobs/0123").write_text('{"eos_token": ')
    write_folder(home / "modules/remote", t5())
    return home, commits


def test_a_cache_gives_one_row_for_each_name_and_no_false_failure(cache, store):
    home, commits = cache
    notes = run_cli("crawl", "--hf-cache", "--store", store, HF_HOME=str(home)).stderr
    assert dict(rows(store, "SELECT repo_id, revision FROM repos")) == commits
    assert dict(rows(store, "SELECT repo_id, status FROM repos WHERE status != 'ok'")) == {
        "o/bare": "no_tokenizer",
        "o/config-only": "no_tokenizer",
        "o/lost": "lost_file",
    }
    assert dict(
        rows(store, "SELECT location(repo_id, subfolder), outcome FROM outcomes WHERE release = '4.57'")
    ) == {
        **dict.fromkeys(
            ("o/whole", "o/pipeline/tokenizer_2", LISTED_NAME, "o/donut-copy", "o/moved"), "works"
        ),
        **dict.fromkeys(("o/half", "o/json-only", "o/dead")),
        **dict.fromkeys(("o/bare", "o/no-vocabulary"), "fails"),
    }
    assert rows(store, "SELECT DISTINCT repo_id FROM findings WHERE severity = 'error'") == [
        ("o/no-vocabulary",)
    ]
    assert len(rows(store, "SELECT DISTINCT variant_id FROM tokenizers WHERE family = 'donut'")) == 2
    for name in ("o/half", "o/json-only", "o/dead", "o/config-only", "o/lost"):
        assert f"{name}: " in notes


def test_every_way_to_name_a_cache_reads_real_names(cache):
    home, commits = cache
    for path in (home, home / "hub"):
        assert {item.repo_id for item in find_inputs([], [path])} == commits.keys()
    for path in (home.parent, home, home / "hub"):
        assert sorted(item.repo_id for item in find_inputs([path], [home])) == sorted(commits)
    model = home / "hub/models--o--whole"
    for path in (model, *model.glob("snapshots/*")):
        assert [item.repo_id for item in find_inputs([path]) + find_inputs([], [path])] == ["o/whole"] * 2


def test_main_is_read_and_else_the_newest_snapshot(tmp_path):
    model = tmp_path / "models--gpt2"
    for age, commit in enumerate(("newest", "named", "oldest")):
        os.utime(write_folder(model / "snapshots" / commit, t5()), (100 - age, 100 - age))
    for main, expected in (("named\n", "named"), ("deleted", "newest")):
        write_folder(model, {"refs/main": main.encode()})
        assert [(item.repo_id, item.cached.commit) for item in find_inputs([tmp_path])] == [
            ("gpt2", expected)
        ]
    assert [item.repo_id for item in find_inputs(sorted(model.glob("snapshots/n*")))] == [
        "gpt2",
        "gpt2@newest",
    ]


def test_a_folder_beside_a_cache_does_not_pass_for_a_repo(cache, tmp_path, store, capsys):
    for name in ("mine", "o/whole", LISTED_NAME):
        write_folder(tmp_path / "in" / name, t5())
    survey = crawl_inputs(Store(store), paths=[tmp_path / "in"], hf_cache=[cache[0] / "hub/models--o--whole"])
    assert survey.manifest.has_hub_names
    assert dict(rows(store, "SELECT repo_id, found_by FROM repos")) == {
        "o/whole": "cache",
        **dict.fromkeys(("mine", "./o/whole", f"./{LISTED_NAME}"), "path"),
    }
    assert capsys.readouterr().out == ""


def test_check_reads_a_cache_under_its_real_names(cache):
    first = call_json("check", cache[0], code=1)
    results = {result["repo_id"]: result for result in (first, *first["other_tokenizers"])}
    assert results.keys() == cache[1].keys() - {"o/bare", "o/config-only", "o/lost"}
    assert results["o/whole"]["revision"] == cache[1]["o/whole"]


def test_a_stray_file_does_not_stop_a_check(tmp_path):
    write_folder(tmp_path / "model", t5())
    write_folder(tmp_path / "blobs", {"0123": b'{"eos_token": '})
    target = read_target(str(tmp_path), exact=False)
    assert [repo.repo_id for repo in target.repos] == ["model"]
    assert [note.startswith("not checked: blobs/0123: ") for note in target.notes] == [True]


@pytest.mark.parametrize(("name", "cause"), [("", "is empty"), ("typo", "not a folder")])
def test_an_empty_or_missing_cache_is_refused_before_anything_is_written(tmp_path, store, name, cause):
    write_folder(tmp_path / "datasets--o--texts/snapshots/0", t5())
    with pytest.raises(TokcensusError, match=cause):
        crawl_inputs(Store(store), hf_cache=[tmp_path / name])
    assert not store.exists()
