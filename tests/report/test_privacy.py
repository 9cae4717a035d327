"""Nothing private is in a comment, an export or a published report, unless it is asked for."""

import base64
import gzip
import json
import re
import shutil

import polars as pl
import pytest

from tests.comparison.change_cases import METASPACE_ALONE, T5
from tests.helpers import CONFIG, MODEL, ROOT, call_cli, edited, rows, write_folder
from tests.hub_server import FakeRepo
from tests.verify.test_behaviour import NEW, OLD
from tokcensus.demo.builders import donut, pairs
from tokcensus.store.parquet import write_part

FIGURES = ["donut_schemas", "tag_fields", "common_findings", "coverage_funnel", "what_changed", "trend"]
HOME = "/home/alice smith/runs"
PATH_KEYS = ("tokenizer_file", "vocab_file", "merges_file", "special_tokens_map_file", "name_or_path")


def all_text(folder):
    """Of every file, with the data that a page holds in compressed form."""
    texts = []
    for path in (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".png"):
        text = (
            pl.read_parquet(path, glob=False).write_json() if path.suffix == ".parquet" else path.read_text()
        )
        packed = re.findall(r"H4sI[A-Za-z0-9+/=]+", text)
        texts += [text, *(gzip.decompress(base64.b64decode(chunk)).decode() for chunk in packed)]
    return "".join(texts)


@pytest.fixture
def hub(serve):
    with_paths = edited(T5, CONFIG, **dict.fromkeys(PATH_KEYS, f"{HOME}/file.json"))
    adapter = {"config": {"peft": {"base_model_name_or_path": f"{HOME}/t5-base"}}}
    return serve(
        FakeRepo("o/open", donut(pairs("shown"))),
        FakeRepo("o/paths", edited(with_paths, MODEL, _name_or_path=HOME), overrides=adapter),
        FakeRepo("o/gated", donut(pairs("licensed")), gated=True),
        FakeRepo("o/secret", donut(pairs("classified")), private=True),
        approves_gated=True,
    )


def shown(folder):
    text = all_text(folder)
    return [
        word for word in ("shown", "o/gated", "s_licensed", "o/secret", "classified", "alice") if word in text
    ]


def test_an_export_and_a_report_hold_no_gated_token_and_no_local_path(hub, store, tmp_path):
    with_token = {"hub": hub, "HF_TOKEN": hub.token}
    call_cli("crawl", "--store", store, "--author", "o", **with_token)
    call_cli("verify", "--transformers", OLD, NEW, "--store", store, **with_token)
    assert rows(store, "SELECT repo_id FROM repos WHERE is_gated AND status = 'ok'") == [("o/gated",)]
    assert rows(store, "SELECT repo_id FROM findings WHERE code = 'STALE_PATH'") == [("o/paths",)]

    assert (
        "Gated repos whose tokenizers are left out: 1"
        in call_cli("export", tmp_path / "a", "--store", store).stderr
    )
    assert shown(tmp_path / "a") == ["shown", "o/gated"]
    assert rows(tmp_path / "a", "SELECT status FROM repos WHERE is_gated") == [("gated",)]
    call_cli("export", tmp_path / "b", "--store", store, "--include-private")
    assert shown(tmp_path / "b") == ["shown", "o/gated", "s_licensed", "o/secret", "classified"]
    call_cli("export", tmp_path / "c", "--store", tmp_path / "b")
    assert shown(tmp_path / "c") == ["shown", "o/gated"]

    for options, has_gated_field in (((), False), (("--include-private",), True)):
        call_cli("analyze", "--store", store, "--out", tmp_path / "report", *options, figures=FIGURES)
        text = all_text(tmp_path / "report")
        assert ('"licensed"]' in text, "o/secret" in text, "alice" in text) == (has_gated_field, True, False)


def test_a_periodic_report_has_neither_private_repos_nor_gated_tokens(hub, store):
    options = {"hub": hub, "HF_TOKEN": hub.token, "figures": FIGURES}
    for repos in (list(hub.repos), list(hub.repos)[:3], list(hub.repos)[:3]):
        output = call_cli("periodic", "--store", store, "--repo", *repos, **options).stdout
        hub.repos["o/gated"].commit(donut(pairs(f"classified{len(hub.log)}")))
    assert "Gated repos that a token could read: 1." in output
    assert shown(store / "reports") == ["shown", "o/gated"]


def test_a_cached_model_is_not_called_public(store, tmp_path):
    write_folder(tmp_path / "hub/models--o--secret/snapshots/0", T5)
    call_cli("crawl", "--store", store, "--hf-cache", tmp_path / "hub")
    assert rows(store, "SELECT is_private FROM repos") == [(None,)]
    assert "may be private" in call_cli("export", tmp_path / "a", "--store", store, code=2).stderr
    call_cli("export", tmp_path / "a", "--store", store, "--include-private")
    assert pl.read_parquet(tmp_path / "a/repos.parquet")["is_private"].to_list() == [None]

    call_cli("crawl", "--store", store, "--path", tmp_path / "hub", write_folder(tmp_path / "mine", T5))
    call_cli("export", tmp_path / "b", "--store", store)
    assert ("mine" in (text := all_text(tmp_path / "b")), "secret" in text) == (True, False)


def test_a_comment_shows_no_private_repo_and_none_of_the_user_s_texts(serve, tmp_path):
    broken = edited(T5, CONFIG, padding_side="classified")
    hub = serve(
        FakeRepo("o/open", METASPACE_ALONE),
        FakeRepo("o/secret", METASPACE_ALONE, private=True, downloads=9),
        FakeRepo("o/secret-too", broken, private=True),
        FakeRepo("o/gated", edited(broken, CONFIG, legacy=False), gated=True),
        approves_gated=True,
    )
    (tmp_path / "texts.txt").write_text(" patient   zero \n")
    arguments = (
        "verify",
        "--transformers",
        OLD,
        NEW,
        "--author",
        "o",
        "--texts",
        tmp_path / "texts.txt",
        "--format",
        "markdown",
    )
    words = ("o/open", "o/gated", "1 of 1 text changes", "secret", "classified", "patient")
    for options, count in (((), 3), (("--include-private",), 6)):
        comment = call_cli(*arguments, *options, hub=hub, HF_TOKEN=hub.token).stdout
        assert tuple(word for word in words if word in comment) == words[:count]


def test_the_paths_in_an_older_export_are_not_passed_on(tmp_path):
    old = shutil.copytree(ROOT / "tests/store/export-1", tmp_path / "old")
    contents, path = json.loads((old / "store.json").read_text()), f"{HOME}/a.json"
    with_path = {
        "store-predictions.parquet": {"reason": pl.lit(f"it names {path}")},
        "store-verifications.parquet": {"error": pl.lit(f"no file {path}")},
        "store-comparisons.parquet": {"cause": pl.lit(f"no file {path}")},
        "store-rule_results.parquet": {"code": pl.lit("STALE_PATH"), "message": pl.lit(f"it names {path}")},
    }
    for table in contents["tables"]:
        frame = pl.read_parquet(old / table["name"]).with_columns(**with_path.get(table["name"], {}))
        table["checksum"] = write_part(old / table["name"], frame).checksum
    (old / "store.json").write_text(json.dumps(contents))
    call_cli("export", tmp_path / "new", "--store", old)
    assert (shown(old), shown(tmp_path / "new")) == (["alice"], [])
