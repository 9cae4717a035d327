"""`check` against a base that is named or declared."""

import pytest
from huggingface_hub import constants

from tests.helpers import JSON, LOADS, MODEL, PAIR, ROOT, call_cli, call_json, edited, without, write_folder
from tests.side_by_side.cases import PAIRS, TAGS
from tokcensus.demo.builders import METASPACE, donut, t5

SWAPPED = PAIRS["swapped tags"]


def adapter(files, base):
    return without(files, MODEL) | {"adapter_config.json": {"base_model_name_or_path": base}}


def on_base(result):
    return {one["code"]: one["severity"] for one in result["findings"] if one["code"].endswith("_BASE")}


def test_a_named_base_must_keep_its_ids(tmp_path):
    base, own = write_folder(tmp_path / "base", SWAPPED.a), write_folder(tmp_path / "own", SWAPPED.b)
    output = call_cli("check", own, "--base", base, "--transformers", PAIR[1], code=1).stdout
    assert f"error DIFFERS_FROM_BASE: it differs from its base {base}: 2 tokens moved" in output
    assert '"<s_total>" 48 → 50' in output
    assert "does not go with --no-verify" in call_cli("check", own, "--base", base, code=2).stderr


def test_a_named_base_that_cannot_be_compared_is_no_pass(tmp_path):
    own, base = write_folder(tmp_path / "own", donut()), write_folder(tmp_path / "base", donut(eos_token=7))
    result = call_cli("check", own, "--base", base, "--transformers", PAIR[1], code=2)
    assert "it was not compared with its base" in result.stderr


def test_a_strict_check_of_an_adapter_needs_its_base(tmp_path):
    own = write_folder(tmp_path / "own", adapter(t5(), "o/absent"))
    assert "Name it with --base" in call_cli("check", own, "--strict", LOADS, code=2).stderr


def test_a_declared_base_is_followed_and_weighed(tmp_path, own_cache):
    write_folder(tmp_path / "base", SWAPPED.a)
    write_folder(tmp_path / "old steps", edited(t5(count=0), JSON, pre_tokenizer=METASPACE))
    folders = {
        "more tokens": adapter(donut([*TAGS, "<s_new>"]), "../../base"),
        "the same": adapter(SWAPPED.a, "../../base"),
        "moved under an adapter": adapter(SWAPPED.b, str(tmp_path / "base")),
        "moved": edited(SWAPPED.b, MODEL, _name_or_path="../../base"),
        "saved by 5": edited(t5("new", count=0), MODEL, _name_or_path="../../old steps"),
        "itself": edited(SWAPPED.b, MODEL, _name_or_path="."),
        "elsewhere": adapter(SWAPPED.b, "/home/someone/base"),
    }
    for name, files in folders.items():
        write_folder(tmp_path / "all" / name, files)
    result = call_json("check", tmp_path / "all", LOADS, code=1)
    results = {one["repo_id"]: one for one in [result, *result["other_tokenizers"]]}
    assert {name: on_base(one) for name, one in results.items()} == {
        "more tokens": {"ADAPTER_BEYOND_BASE": "warning"},
        "the same": {},
        "moved under an adapter": {"DIFFERS_FROM_BASE": "error"},
        "moved": {"DIFFERS_FROM_BASE": "warning"},
        "saved by 5": {},
        "itself": {},
        "elsewhere": {},
    }
    compared = [results[name]["base"]["comparison"] for name in ("more tokens", "saved by 5")]
    assert [(one["verdict"], one["b"]["transformers"][0]) for one in compared] == [
        ("extends", "4"),
        ("same", "5"),
    ]
    assert {"ADAPTER_BEYOND_BASE", "DIFFERS_FROM_BASE"} <= set(results["elsewhere"]["not_checked"])
    assert results["elsewhere"]["base"]["name"] == "base"


def test_a_declared_base_is_read_from_the_cache_and_never_downloaded(serve, tmp_path, monkeypatch):
    hub, commit = serve(), "a" * 40
    cached = tmp_path / "hub/models--o--base"
    write_folder(cached, {"refs/main": commit.encode()})
    write_folder(cached / "snapshots" / commit, donut())
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    found = {
        base: call_json("check", write_folder(tmp_path / "own", adapter(donut(TAGS), base)), hub=hub)
        for base in ("o/base", "o/absent")
    }
    assert "resize the base to 52" in found["o/base"]["findings"][0]["message"]
    assert "Name it with --base" in found["o/absent"]["base"]["reason"]
    assert hub.log == []


@pytest.mark.parametrize(
    ("store", "code", "cause"),
    [
        (None, "DIFFERS_FROM_BASE", "only `tokcensus check`"),
        ("export-1", "PAD_IS_EOS", "the export is older"),
    ],
)
def test_a_crawl_gives_no_count_for_a_rule_that_did_not_run(demo_store, store, code, cause):
    path = ROOT / "tests/store" / store if store else demo_store
    assert cause in call_cli("impact", "--finding", code, "--store", path, code=2).stderr
