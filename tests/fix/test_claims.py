"""`fix` claims no more than it did. These need a package index."""

import json
import shutil
import tarfile

import pytest

from tests.comparison.change_cases import METASPACE_ALONE, T5
from tests.fix.helpers import by_name, contents, versions
from tests.fix.test_repairs import FORCED, repaired
from tests.helpers import (
    ADDED,
    CONFIG,
    JSON,
    LOADS,
    MODEL,
    SHARED,
    call_cli,
    call_json,
    edited,
    needs_shared,
    without,
    write_folder,
)
from tests.queries.pipelines import word_pieces
from tests.queries.rule_cases import CASES
from tests.verify.test_gate import JAPANESE, within
from tokcensus.demo.builders import donut, pairs

INDEX = "model_index.json"


def with_tags_in_added_tokens_only(spare_rows=0, first_id_offset=0):
    """What copying a base's tokenizer into a fine-tune's folder gives."""
    tuned, base = donut(pairs("total")), donut()
    ids = {entry["content"]: entry["id"] + first_id_offset for entry in tuned[JSON]["added_tokens"][-2:]}
    decoder = tuned[MODEL]["decoder"] | {"vocab_size": tuned[MODEL]["decoder"]["vocab_size"] + spare_rows}
    return base | {MODEL: tuned[MODEL] | {"decoder": decoder}, ADDED: ids}


def test_no_token_that_the_files_list_is_lost(tmp_path):
    folders = {
        "rows for them": with_tags_in_added_tokens_only(),
        "more rows": with_tags_in_added_tokens_only(spare_rows=8),
        "ids taken": with_tags_in_added_tokens_only(first_id_offset=-2),
    }
    results = repaired(tmp_path, folders, code=1)
    assert [results[name]["status"] for name in folders] == ["repaired", "failed", "failed"]
    assert "added_tokens.json lists <s_total>" in results["more rows"]["reason"]
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["rows for them"]
    before, after = (
        call_json("check", tmp_path / side / "rows for them", code=code)
        for side, code in (("in", 1), ("out", 0))
    )
    assert (before["fields"], after["fields"]) == ([], ["total"])
    assert "delete" not in before["findings"][0]["remedy"]
    decoder = json.loads((tmp_path / "out/rows for them" / CONFIG).read_text())["added_tokens_decoder"]
    assert {entry["content"]: int(key) for key, entry in decoder.items()}.items() >= folders["rows for them"][
        ADDED
    ].items()

    unsafe = by_name(call_json("fix", tmp_path / "in", "--unsafe", code=1))
    assert [unsafe[name]["status"] for name in folders] == ["repaired", "repaired", "failed"]


def test_listed_ids_are_kept_and_a_token_with_no_row_is_no_obstacle(tmp_path):
    tuned = donut(pairs("total", "date"))
    ids = {entry["content"]: entry["id"] for entry in tuned[JSON]["added_tokens"][-4:]}
    folders = {
        "sibling": donut(pairs("date", "total")) | {ADDED: ids},
        "gap": with_tags_in_added_tokens_only(spare_rows=8, first_id_offset=3),
        "stale": with_tags_in_added_tokens_only(spare_rows=-2),
    }
    results = repaired(tmp_path, folders, "--unsafe", code=1)
    assert [results[name]["status"] == "failed" for name in folders] == [True, True, False]
    assert "The files are of two tokenizers" in results["sibling"]["reason"]


def test_a_reference_that_drops_a_token_is_refused(tmp_path):
    [result] = repaired(tmp_path, {"m": CASES["TOKENS_ONLY_IN_JSON"][0]}, "--reference", "5", code=1).values()
    assert (result["status"], "A repair may lose no token" in result["reason"]) == ("failed", True)


@pytest.mark.parametrize("key", ["vocab_size", "padded_vocab_size"])
def test_an_id_with_no_row_is_never_written(tmp_path, key):
    rows = len(T5[JSON]["model"]["vocab"])
    files = edited(T5, CONFIG, eos_token="<new>") | {
        MODEL: {"model_type": "t5", key: rows, "eos_token_id": 1}
    }
    [result] = repaired(tmp_path, {"m": files}, "--unsafe").values()
    assert [edit["code"] for edit in result["edits"] if edit["is_unsafe"]] == ["SPECIAL_TOKEN_MISNAMED"]
    assert MODEL not in result["diffs"]


def test_pairs_are_kept_for_a_model_that_takes_them(tmp_path):
    frame = {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]}
    generic = edited(word_pieces(), JSON, post_processor=frame)
    folders = {
        "reranker": edited(generic, MODEL, architectures=["BertForSequenceClassification"]),
        "generator": edited(
            edited(generic, MODEL, architectures=["BertLMHeadModel"]), CONFIG, model_max_length=512.0
        ),
        "not said": edited(generic, CONFIG, model_max_length=512.0),
    }
    results = repaired(tmp_path, folders)
    found = {
        name: (row["status"], [found["aspect"] for found in row["leftovers"]].count("pair"))
        for name, row in results.items()
    }
    assert found == {"reranker": ("repaired", 0), "generator": ("repaired", 1), "not said": ("repaired", 0)}
    assert (
        "token_type_ids" in json.loads((tmp_path / "out/reranker" / CONFIG).read_text())["model_input_names"]
    )


def test_a_frozen_component_is_named_in_its_pipeline_s_index(tmp_path):
    entry, generic = ["transformers", "T5TokenizerFast"], ["transformers", "PreTrainedTokenizerFast"]
    index = {"tokenizer": entry, "tokenizer_2": entry, "tokenizer_3": entry, "vae": ["diffusers", "VAE"]}
    files = {INDEX: index} | within("tokenizer", METASPACE_ALONE) | within("tokenizer_2", METASPACE_ALONE)
    folder = write_folder(tmp_path / "pipe", files | within("tokenizer_3", T5))
    before = contents(folder)
    alone = call_json("fix", folder / "tokenizer", "--in-place", code=1)
    assert (alone["status"], INDEX in alone["reason"], contents(folder)) == ("failed", True, before)

    call_cli("fix", folder, "--out", tmp_path / "out")
    call_cli("fix", folder, "--in-place")
    for written in (tmp_path / "out", folder):
        assert json.loads((written / INDEX).read_text()) == index | dict.fromkeys(
            ("tokenizer", "tokenizer_2"), generic
        )
    call_cli("verify", "--transformers", *versions(), "--path", folder, "--fail-on-change")


def test_what_could_not_be_loaded_here_is_not_checked(tmp_path):
    folders = {
        "sound": T5,
        "package": JAPANESE,
        "own": edited(
            without(T5, MODEL),
            CONFIG,
            tokenizer_class="Mine",
            auto_map={"AutoTokenizer": ["mine.Mine", None]},
        ),
    }
    (tmp_path / "in").mkdir()
    (tmp_path / "in/gone").symlink_to("nowhere")
    statuses = {name: row["status"] for name, row in repaired(tmp_path, folders, code=2).items()}
    assert statuses == {"sound": "sound"} | dict.fromkeys(("package", "own", "gone"), "unchecked")


def test_the_findings_that_remain_are_those_that_check_gives_with_real_loads(tmp_path):
    folders = {
        "frozen": METASPACE_ALONE,
        "forced class": FORCED,
        "refused value": edited(T5, MODEL, d_model=512.0),
        "refused value behind a mark": T5 | {MODEL: b'\xef\xbb\xbf{"model_type": "t5", "d_model": 512.0}'},
        "refused text": edited(T5, MODEL, d_model="wide"),
    }
    for name, files in folders.items():
        write_folder(tmp_path / name, files)
    fixed = by_name(call_json("fix", tmp_path, "--in-place", code=1))
    checked = by_name(call_json("check", tmp_path, LOADS, code=1))
    assert [fixed[name]["findings"] for name in folders] == [checked[name]["findings"] for name in folders]
    errors = {
        name: (row["status"], [found["code"] for found in row["findings"] if found["severity"] == "error"])
        for name, row in fixed.items()
    }
    assert without(errors, "forced class") == {
        "frozen": ("repaired", []),
        "refused value": ("repaired", []),
        "refused value behind a mark": ("repaired", []),
        "refused text": ("failed", ["BAD_CONFIG_VALUE"]),
    }
    assert "STEPS_REBUILT" in [finding["code"] for finding in fixed["forced class"]["findings"]]
    assert repr(json.loads((tmp_path / "refused value" / MODEL).read_text())["d_model"]) == "512"
    assert [row["proof"]["builds"] for row in fixed.values()] == [versions()] * len(folders)


@pytest.fixture
def shared(tmp_path):
    for name in ("corpus", "behaviour", "faults"):
        with tarfile.open(SHARED / name / "folders.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
    return tmp_path


@needs_shared
@pytest.mark.slow
def test_the_shared_cases(shared):
    [coder] = shared.glob("wide/VimaGupta345/*")
    refused = call_json("fix", coder, "--reference", "5.5.4", "--in-place", code=1)
    assert (refused["status"], refused["written_to"]) == ("failed", None)
    assert "5.5.4 loses text that the files keep" in refused["reason"]
    forced = call_json("fix", coder, "--reference", "5.5.4", "--unsafe")
    assert (forced["status"], forced["edits"][-1]["is_unsafe"], "loses text" in forced["caveat"]) == (
        "repaired",
        True,
        True,
    )

    merged = call_json("fix", shared / "reports/merge-bos-eos-not-in-vocab", "--unsafe")
    assert (merged["status"], MODEL in merged["diffs"]) == ("repaired", False)

    # A base's files, made from a fine-tune's by taking its own tokens away.
    receipts = shared / "real/avi2905/receipt_understanding_1--root"
    tags = json.loads((receipts / ADDED).read_text())
    base = donut(
        vocabulary=[f"▁w{number}" for number in range(tags["<sep/>"] - 31)]
        + ["▁", *"abcdefghijklmnopqrstuvwxyz"][:26]
    )
    assert max(entry["id"] for entry in base[JSON]["added_tokens"]) == tags["<s_synthdog>"]
    for name in (JSON, CONFIG):
        shutil.copy(write_folder(shared / "base", base) / name, receipts)
    assert call_json("fix", receipts, "--in-place")["status"] == "repaired"
    assert call_json("check", receipts)["fields"] == ["address", "company", "date", "total"]
