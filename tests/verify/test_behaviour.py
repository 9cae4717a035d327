"""Real builds, and patched copies of them. These need a package index."""

import json

import pytest

import tokcensus
from tests.helpers import CONFIG, JSON, crawl, edited, rows, without
from tests.hub_server import FakeRepo
from tests.verify.patched import BROKEN_T5, LOST_LEGACY, copy_of
from tokcensus.demo.builders import donut, pairs, t5
from tokcensus.query.catalog import questions
from tokcensus.store.parquet import read

OLD, NEW = "4.57.6", "5.27.1"


def by_name(output):
    return {row["repo_id"]: row for row in json.loads(output)["tokenizers"]}


def causes(row):
    return {(found["aspect"], found["cause"]) for found in row["differences"]}


def test_a_patched_build_is_caught_in_a_rare_kind_and_stays_out_of_the_report(run, serve, store, tmp_path):
    patched = copy_of(OLD, tmp_path / "patched", BROKEN_T5 + LOST_LEGACY)
    hub = serve(
        FakeRepo("o/popular", donut(), downloads=10_000),
        FakeRepo("o/tuned", donut(pairs("total")), downloads=2),
        FakeRepo("o/rare", t5(), downloads=1),
    )
    crawl(hub, store)
    (tmp_path / "texts.txt").write_text("my own words\n")
    options = ("--transformers", OLD, patched, "--cover", "99%", "--texts", "texts.txt", "--store", store)
    output = run("verify", *options, "--fail-on-change", "--format", "json", hub=hub, code=1)

    found = by_name(output)
    verdicts = {name: row["verdict"] for name, row in found.items()}
    assert verdicts == {"o/rare": "changed", "o/tuned": "unknown", "o/popular": "same"}
    assert json.loads(output)["left_out"]["variants"] == 1
    assert causes(found["o/rare"]) == {
        ("decoding", "decoder"),
        ("pair", "post-processor"),
        ("slow class", "class"),
    }
    shown = {(row["aspect"], row["text"]): row for row in found["o/rare"]["differences"]}
    assert [shown["pair", "a fox | the dog"][side].count("</s>") for side in ("before", "after")] == [2, 1]
    assert shown["decoding", "my own words"]["after"].startswith("▁my▁own")
    assert any("legacy true → false" in row["detail"] for row in shown.values())

    with tokcensus.open(store) as census:
        assert census.sql("FROM verified WHERE transformers LIKE '%+%'").height == 2
        assert census.query("upgrade_effects")["answer"].to_list() == ["unknown"]


def test_periodic_follows_a_release_and_loads_each_repo_under_its_name(run, serve, store, monkeypatch):
    kept = {"upgrade_effects": questions()["upgrade_effects"]}
    monkeypatch.setattr("tokcensus.report.build.questions", lambda: kept)
    bare = edited(without(t5(), "spiece.model"), JSON, pre_tokenizer=t5()[JSON]["decoder"])
    hub = serve(
        FakeRepo("naver-clova-ix/donut-base", donut(), downloads=9),
        FakeRepo("o/tuned", donut(), downloads=8),
        FakeRepo("o/spaces", bare),
        FakeRepo("o/new", t5("new")),
    )
    assert "Ran 4 loads" in run("crawl", "--store", store, "--verify", OLD, hub=hub)

    assert f"under transformers {OLD} and {NEW}" in run(
        "periodic", "--store", store, "--verify", NEW, hub=hub
    )

    with tokcensus.open(store) as census:
        assert "text is split into words differently" in census.query("upgrade_causes")["answer"]
    assert f"From transformers {OLD} to {NEW}, " in (store / "reports/index.html").read_text()
    classes = dict(rows(store, f"SELECT repo_id, loaded_class FROM verified WHERE transformers = '{NEW}'"))
    assert classes["naver-clova-ix/donut-base"] != classes["o/tuned"] == "XLMRobertaTokenizer"
    assert dict(rows(store, "SELECT repo_id, ids_change FROM tokenizers"))["o/spaces"] == "edge cases"


@pytest.mark.slow
def test_without_a_store_a_build_differs_from_the_file_and_not_from_its_copy(run, serve, tmp_path):
    template = {"chat_template.jinja": b"{% for m in messages %}{{ m.content }} {{ eos_token }}{% endfor %}"}
    renamed = edited(t5("new", added=["<end>"]), CONFIG, eos_token="<end>") | template
    hub = serve(FakeRepo("o/renamed", renamed), FakeRepo("o/gated", t5(), gated=True), FakeRepo("x/y", t5()))
    found = by_name(run("verify", "--transformers", NEW, "--author", "o", "--format", "json", hub=hub))
    verdicts = {name: row["verdict"] for name, row in found.items()}
    assert verdicts == {"o/renamed": "changed", "o/gated": "unknown"}
    first = found["o/renamed"]["differences"][0]
    assert (first["cause"], first["text"]) == ("post-processor", "fox")
    assert (first["before"][-1], first["after"][-1]) == ("</s>", "<end>")

    options = ("--repo", "o/renamed", "--fail-on-change", "--format", "markdown")
    comment = run("verify", "--transformers", NEW, copy_of(NEW, tmp_path / "copy"), *options, hub=hub)
    assert "no change (1 same). Compared ids, decoding, pair, special tokens, chat on" in comment
    assert comment.count("\n") == 1
    # Each run loaded under one build: the second found the first's result in the cache.
    assert [read(part).height for part in tmp_path.glob("cache/observations/observations/*.parquet")] == [
        1,
        1,
    ]
    assert not (tmp_path / "data").exists()
