"""`fix --target`, and what comes of a repair that is saved again. These need a package index."""

import base64

import pytest
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tests.comparison.change_cases import FOLDING_T5, GPT2, T5, TAGS
from tests.fix.helpers import observed
from tests.fix.test_repairs import EARLY_LLAMA, repaired, whisper
from tests.helpers import CONFIG, JSON, MODEL, call_cli, edited, without, write_folder
from tests.hub_server.population import charsmap

pytestmark = pytest.mark.slow


def test_a_repair_holds_under_a_release_in_the_middle_of_a_range(tmp_path):
    assert repaired(tmp_path / "usual", {"a": FOLDING_T5, "b": GPT2})["a"]["status"] == "sound"

    results = repaired(tmp_path, {"folding": FOLDING_T5, "steady": GPT2}, "--target", "4.57..5.3")

    assert [(row["status"], row["proof"]["builds"]) for row in results.values()] == [
        (status, ["4.57.6", "5.0.0", "5.1.0", "5.2.0", "5.3.0"]) for status in ("repaired", "sound")
    ]
    before, after = tmp_path / "in/folding", tmp_path / "out/folding"
    seen = observed([before, after], ["4.57.6", "5.1.0"])
    assert seen["5.1.0"][before]["ids"] != seen["5.1.0"][after]["ids"] == seen["4.57.6"][before]["ids"]
    # Version 5 saves its own name for the generic class.
    lost = results["folding"]["lost_on_saving"]
    assert [(one["saved_by"], one["transformers"], one["aspect"]) for one in lost] == [
        ("5.3.0", "4.57.6", "load")
    ]


def test_what_saving_undoes_and_what_freezing_costs_are_named(tmp_path):
    results = repaired(tmp_path, {"whisper": whisper(), "llama": EARLY_LLAMA})

    lost = results["whisper"]["lost_on_saving"][0]
    assert (results["whisper"]["survives_saving"], lost["saved_by"]) == (False, "4.57.6")
    assert ("<|zh|>" in lost["before"], "<|zh|>" in lost["after"]) == (True, False)
    assert "add_eos_token=True) no longer changes the ids" in results["llama"]["costs"][0]

    shown = call_cli("fix", write_folder(tmp_path / "whisper", whisper()), "--target", "5.5.4").stdout
    assert "The repair survives save_pretrained" in shown
    assert "--target 5.5.4 --in-place" in shown


def test_a_saved_path_does_not_hide_the_tokenizer_json_that_a_repair_adds(tmp_path):
    model = ModelProto.FromString(T5["spiece.model"])
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(charsmap())
    files = without(T5, JSON) | {"spiece.model": model.SerializeToString()}
    saved = {"path": "/home/someone/.cache/0a1b", "null": None}
    folders = {name: edited(files, CONFIG, tokenizer_file=path) for name, path in saved.items()}

    results = repaired(tmp_path, folders, "--reference", "4.57", "--target", "5.0.0")

    assert [row["status"] for row in results.values()] == ["repaired", "repaired"]
    before, after = tmp_path / "in/path", tmp_path / "out/path"
    seen = observed([before, after], ["4.57.6", "5.0.0"])
    assert seen["5.0.0"][after]["ids"] == seen["4.57.6"][after]["ids"] == seen["4.57.6"][before]["ids"]
    assert (after / JSON).exists()


def test_a_release_that_no_edit_lets_load_does_not_cost_the_rest_of_a_range(tmp_path):
    # 5.4.0 takes only a number for this setting, and its neighbours only true or false.
    mbart = {"model_type": "mbart", "scale_embedding": True}
    folders = {"changes": edited(TAGS, MODEL, decoder=mbart), "steady": FOLDING_T5 | {MODEL: mbart}}

    results = repaired(tmp_path, folders, "--target", "5.2..5.5", code=1)

    assert [row["status"] for row in results.values()] == ["partial", "failed"]
    for row in results.values():
        assert [(fault["transformers"], fault["aspect"]) for fault in row["faults"]] == [("5.4.0", "load")]
        assert row["proof"]["builds"] == ["4.57.6", "5.2.0", "5.3.0", "5.5.4"]
    before, after = tmp_path / "in/changes", tmp_path / "out/changes"
    seen = observed([before, after], ["4.57.6", "5.5.4"])
    assert seen["5.5.4"][before]["ids"] != seen["5.5.4"][after]["ids"] == seen["4.57.6"][before]["ids"]
    assert (after / MODEL).read_bytes() == (before / MODEL).read_bytes()

    named = call_cli("fix", before, "--target", "5.4.0", "5.5.4", code=1).stdout
    assert "Not repaired" in named
