"""An export, opened as a store."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import tokcensus
from tests.helpers import call_cli, call_json, cli_environment, crawl, made_once, rows, run_cli, write_folder
from tests.hub_server import FakeRepo
from tokcensus.builds.installer import run_uv
from tokcensus.demo.builders import t5
from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import questions
from tokcensus.query.database import PUBLIC_VIEWS
from tokcensus.store.exports import EXPORT_FORMAT
from tokcensus.store.parquet import write_part

HERE = Path(__file__).parent
SAMPLE = HERE / f"export-{EXPORT_FORMAT}"


@pytest.fixture(scope="session")
def demo_export(tmp_path_factory, demo_store):
    return made_once(tmp_path_factory, "export", lambda out: call_cli("export", out, "--store", demo_store))


def differing(store, export, names):
    with tokcensus.open(store) as whole, tokcensus.open(export) as exported:
        return [name for name in names if not whole.sql(name).equals(exported.sql(name))]


def test_every_view_and_query_gives_what_the_store_gives(demo_store, demo_export):
    # An export holds one crawl, and the demo three.
    assert differing(demo_store, demo_export, [*PUBLIC_VIEWS, *questions()]) == ["snapshots"]
    assert [row["snapshot_id"] for row in call_json("snapshots", "--store", demo_export)] == [
        "20260706T060000Z"
    ]


@pytest.mark.parametrize(
    "command", [["diff"], ["search", "total"], ["impact", "--finding", "COUNT_MISMATCH"]]
)
def test_a_command_that_reads_gives_what_the_store_gives(demo_store, demo_export, command):
    assert call_json(*command, "--store", demo_export) == call_json(*command, "--store", demo_store)


def test_check_and_analyze_take_an_export(demo_store, demo_export, tmp_path):
    folder = write_folder(tmp_path / "model", t5(extra_ids=96))
    findings = call_json("check", folder, "--store", demo_export, code=1)["findings"]
    assert findings[0]["prevalence"]["repos"] == 5
    call_cli("analyze", "--store", demo_export, "--out", tmp_path, figures=["trend", "what_changed"])
    assert (tmp_path / "tables/trend.csv").read_text() == (demo_store / "report/tables/trend.csv").read_text()
    assert "| example/withdrawn | removed |" in (tmp_path / "report.md").read_text()


def test_verified_results_go_with_it_except_those_of_private_repos(store, tmp_path):
    shutil.copytree(HERE / "format-4", store)
    whole, public = tmp_path / "whole", tmp_path / "public"
    call_cli("export", whole, "--store", store, "--include-private")
    assert differing(store, whole, ["verified", "outcomes", "tokenizers", "upgrade_effects", "changes"]) == []

    call_cli("export", public, "--store", whole)
    verified = pl.read_parquet(public / "verified.parquet")
    assert verified["repo_id"].to_list() == ["example/large"] * 2 + ["naver-clova-ix/donut-base"] * 2
    assert pl.read_parquet(public / "store-observation_texts.parquet").height == 4
    tables = "".join(pl.read_parquet(path).write_json() for path in public.glob("*.parquet"))
    assert "example/private" not in tables + (public / "store.json").read_text()
    with tokcensus.open(public) as census:
        assert census.query("families")["repo_total"][0] == census.query("trend")["repo_total"].max() == 2


def test_an_error_of_a_checkout_stays_out(store, tmp_path):
    shutil.copytree(HERE / "format-4", store)
    (part,) = store.glob("verified/*.parquet")
    failed = pl.read_parquet(part, glob=False).with_columns(
        transformers=pl.lit("5.28.0.dev0+abc"), outcome=pl.lit("fails"), error=pl.lit("in /home/secret/src")
    )
    write_part(store / "verified/checkout.parquet", failed)
    call_cli("export", tmp_path / "out", "--store", store)
    tables = "".join(pl.read_parquet(path).write_json() for path in tmp_path.glob("out/*.parquet"))
    assert ("5.28.0.dev0+abc" in tables, "secret" in tables) == (True, False)


def test_an_unrelated_earlier_crawl_stays_out(serve, store, tmp_path):
    hub = serve(FakeRepo("o/m", t5()))
    crawl(hub, store, inputs=("o/m", "o/secret"))
    crawl(hub, store)
    assert (
        "changes since the previous crawl are left out"
        in call_cli("export", tmp_path / "out", "--store", store).stderr
    )
    assert "secret" not in (tmp_path / "out/store.json").read_text()
    assert pl.read_parquet(tmp_path / "out/store-kept_changes.parquet").is_empty()


def test_nor_does_it_go_out_in_a_finding_or_a_comparison(store, tmp_path):
    shutil.copytree(HERE / "format-5", store)
    checkout, error = pl.lit("5.27.1+abc"), pl.lit("RuntimeError: secret")
    is_new = pl.col("transformers") == "5.27.1"
    edits = {
        "observations": lambda old: pl.concat(
            [
                old.filter(~is_new),
                old.filter(is_new).with_columns(transformers=checkout, outcome=pl.lit("fails"), error=error),
            ]
        ),
        "comparisons": lambda old: old.with_columns(after=checkout, verdict=pl.lit("broken"), cause=error),
    }
    for table, edit in edits.items():
        for path in list(store.glob(f"observations/{table}/*.parquet")):
            path.with_suffix(".json").unlink()
            write_part(path, edit(pl.read_parquet(path, glob=False)))
    (manifest,) = store.glob("snapshots/*/manifest.json")
    manifest.write_text(manifest.read_text().replace('"5.27.1"', '"5.27.1+abc"'))
    failures = "SELECT DISTINCT message LIKE '%secret%', breaks_v5 FROM findings WHERE code = 'LOAD_FAILS'"
    assert rows(store, failures) == [(True, False)]  # a checkout says nothing of the release

    call_cli("export", tmp_path / "out", "--store", store)

    tables = "".join(pl.read_parquet(path).write_json() for path in tmp_path.glob("out/*.parquet"))
    assert ("LOAD_FAILS" in tables, "secret" in tables) == (True, False)


def test_an_export_in_format_1_opens_whole():
    with tokcensus.open(HERE / "export-1") as census:
        assert all(census.sql(name).width for name in [*PUBLIC_VIEWS, *questions()])
        assert dict(census.query("families").select("answer", "repos").rows()) == {"t5": 2, "donut": 1}
        assert census.tokenizers["ids_change_basis"].to_list() == ["verified"] * 3
        assert census.sql("SELECT repo_id, change FROM changes").rows() == [("example/private", "new")]
        flat = "SELECT DISTINCT is_custom, purpose FROM tokens"
        assert (census.sql(flat).rows(), set(census.sql("origins")["origin"])) == (
            [(None, None)],
            {"unknown"},
        )


def test_an_export_in_format_1_keeps_its_predicted_changes(tmp_path):
    export = shutil.copytree(HERE / "export-1", tmp_path / "old")
    contents = json.loads((export / "store.json").read_text())
    for table in contents["tables"]:
        if table["name"] in ("store-verifications.parquet", "store-comparisons.parquet"):
            table["checksum"] = write_part(
                export / table["name"], pl.read_parquet(export / table["name"]).clear()
            ).checksum
    (export / "store.json").write_text(json.dumps(contents))
    predicted = pl.read_parquet(export / "store-inputs.parquet")["predicted_ids_change"]
    call_cli("export", tmp_path / "new", "--store", export, "--include-private")

    for opened in (export, tmp_path / "new"):
        found = tokcensus.open(opened).tokenizers
        assert (sorted(found["ids_change"]), set(found["ids_change_basis"])) == (
            sorted(predicted),
            {"predicted"},
        )
        assert (
            "An earlier tokcensus predicted this"
            in call_cli("analyze", "--store", opened, figures=["upgrade_effects"]).stdout
        )


def test_an_export_in_format_2_opens_whole():
    with tokcensus.open(HERE / "export-2") as census:
        assert all(census.sql(name).width for name in [*PUBLIC_VIEWS, *questions()])
        assert dict(census.query("silent_changes").select("answer", "repos").rows()) == {
            "edge cases": 2,
            "none": 1,
            "unknown": 1,
        }
        assert census.sql("FROM verified WHERE encodings LIKE '%fox%'").height == 7


@pytest.mark.parametrize("target", [SAMPLE, "hf://datasets/o/census"])
def test_a_command_that_writes_is_refused(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, before = write_folder(tmp_path / "model", t5()), sorted(SAMPLE.iterdir())
    for command in (["crawl", "--path", folder], ["prune", "--keep", 1], ["verify", "--transformers", "5"]):
        assert f"{target} is an export" in call_cli(*command, "--store", target, code=2).stderr
    assert (sorted(SAMPLE.iterdir()), list(tmp_path.iterdir())) == (before, [folder])


def edit_contents(change):
    def edit(export):
        contents = json.loads((export / "store.json").read_text())
        change(contents)
        (export / "store.json").write_text(json.dumps(contents))

    return edit


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda export: (export / "store-inputs.parquet").unlink(), "store-inputs.parquet is missing"),
        (lambda export: (export / "store-crawled.parquet").write_text("version"), "not as it was written"),
        (lambda export: (export / "store.json").unlink(), "an older tokcensus"),
        (lambda export: (export / "store.json").write_text("{"), "store.json cannot be read"),
        (edit_contents(lambda found: found.update(export_format=99)), "upgrade tokcensus"),
        (edit_contents(lambda found: found["tables"].pop(1)), "is damaged.*inputs"),
        (edit_contents(lambda found: found["tables"][0].update(name="../x.parquet")), "cannot be read"),
        (edit_contents(lambda found: found["manifest"].update(snapshot_id='");alert(1)')), "malformed"),
        (
            edit_contents(lambda found: found["manifest"]["scope"].update(endpoint="javascript:1")),
            "malformed",
        ),
    ],
)
def test_damage_is_named(demo_export, store, damage, cause):
    damage(shutil.copytree(demo_export, store))
    with pytest.raises(TokcensusError, match=cause):
        tokcensus.open(store)


@pytest.mark.slow
def test_a_hub_dataset_opens_and_then_needs_no_network(serve, demo_export, tmp_path):
    files = {path.name: path.read_bytes() for path in demo_export.iterdir()}
    nested = {f"2026/07/{name}": data for name, data in files.items()}
    hub = serve(FakeRepo("datasets/o/census", files | nested, refs=("refs/pr/1",)), is_direct=True)
    cache, count = {"HF_HOME": str(tmp_path)}, ("sql", "SELECT count(*) AS n FROM lineage", "--format", "csv")
    pinned = f"hf://datasets/o/census@{hub.repos['datasets/o/census'].sha}/2026/07/"
    for address, reached in (
        ("hf://datasets/o/census", hub),
        (pinned, hub),
        ("hf://datasets/o/census@refs/pr/1", hub),
        ("hf://datasets/o/census@refs%2Fpr%2F1/2026/07", hub),
        ("hf://datasets/o/census", None),
    ):
        assert run_cli(*count, "--store", address, hub=reached, **cache).stdout == "n\n134\n"
    assert {Path(seen.path).name[:5] for seen in hub.file_requests} == {"store"}

    run_cli(
        "analyze", "--store", "hf://datasets/o/census", "--out", tmp_path, hub=hub, short_report=True, **cache
    )
    assert (
        f"url = {{{hub.url}/datasets/o/census/tree/{hub.repos['datasets/o/census'].sha}}}"
        in (tmp_path / "report.md").read_text()
    )
    assert (
        "no such dataset"
        in run_cli(*count, "--store", "hf://datasets/o/typo", hub=hub, code=2, **cache).stderr
    )
    refusal = run_cli(*count, "--store", "hf://datasets/o/census/typo", hub=hub, code=2, **cache).stderr
    assert "it has no store.json" in refusal
    assert "not of the form" in call_cli(*count, "--store", "hf://o/census", code=2).stderr


LOADS_EVERY_CONFIG = """
import sys, datasets
names = datasets.get_dataset_config_names(sys.argv[1])
print(*(datasets.load_dataset(sys.argv[1], name, split="train").num_rows for name in [None, *names]))
"""


@pytest.mark.slow
def test_the_datasets_library_loads_an_export(demo_export, tmp_path):
    run_uv("make an environment", "venv", "--python", sys.executable, str(tmp_path / "env"))
    run_uv("install datasets", "pip", "install", "--python", str(tmp_path / "env"), "datasets")
    command = [tmp_path / "env/bin/python", "-c", LOADS_EVERY_CONFIG, demo_export]
    variables = cli_environment(HF_HOME=str(tmp_path / "home"))
    loaded = subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout.split()
    counts = {
        path.stem: pl.read_parquet(path).height
        for path in demo_export.glob("*.parquet")
        if "-" not in path.stem
    }
    assert (int(loaded[0]), 0 in counts.values()) == (counts["tokenizers"], True)
    assert sorted(map(int, loaded[1:])) == sorted(filter(None, counts.values()))
