"""What `check` says about mending a folder, and about a user's labels."""

import json

import pytest

from tests.helpers import (
    CONFIG,
    JSON,
    LFS_POINTER,
    MAP,
    MODEL,
    SPIECE,
    all_checked,
    call_cli,
    call_json,
    crawl,
    edited,
    rows,
    without,
    write_folder,
)
from tests.hub_server import FakeRepo
from tests.queries.pipelines import bert
from tests.queries.rule_cases import CASES, small
from tests.queries.setup_cases import limited, naming_eos
from tokcensus.checking.donors import find_donor
from tokcensus.demo.builders import donut, encode, pairs, t5
from tokcensus.files.records import Repo

NO_VOCABULARY = without(small(), JSON, SPIECE)
MARKS = [
    (small("new"), "EXTRA_SPECIAL_LIST", "safe"),
    (without(small("new"), JSON), "EXTRA_SPECIAL_LIST", None),
    (small() | {CONFIG: b"\xef\xbb\xbf{}"}, "UNREADABLE", "safe"),
    (small(slow=True) | {SPIECE: LFS_POINTER}, "UNREADABLE", None),
    (small(add_prefix_space=True) | {SPIECE: LFS_POINTER}, "UNREADABLE", "safe"),
    (small(extra_ids="four"), "BAD_TYPE", None),
    (small(extra_ids=0), "EXTRA_IDS_DIFFER", None),
    (CASES["REGEX_AS_STRING"][0], "REGEX_AS_STRING", "unsafe"),
    (CASES["NO_CLASS"][0], "NO_CLASS", "unsafe"),
    (CASES["ID_BEYOND_VOCAB"][0], "ID_BEYOND_VOCAB", None),
]


def test_a_finding_is_marked_only_where_the_files_allow_a_fix():
    results = all_checked([files for files, _, _ in MARKS])
    fixes = [{finding["code"]: finding["fix"] for finding in result["findings"]} for result in results]
    assert [found[code] for found, (_, code, _) in zip(fixes, MARKS, strict=True)] == [
        fix for _, _, fix in MARKS
    ]


def test_check_ends_with_the_command(tmp_path):
    output = call_cli("check", write_folder(tmp_path / "my model", small("new"))).stdout
    assert "version 4 needs an object [fixable]" in output
    assert output.endswith(f"tokcensus fix '{tmp_path}/my model'\n")


@pytest.mark.parametrize(
    ("written", "donor"),
    [
        ("google/flan-t5-small", "google/flan-t5-small"),
        ("t5-base", "t5-base"),
        ("/root/.cache/hub/models--google--mt5-base/snapshots/1", "google/mt5-base"),
        *((path, None) for path in ("./m", "/content/m", "fine_tuned", "results/checkpoint-5", "a/b; rm", 3)),
    ],
)
def test_a_config_names_a_donor_only_if_it_is_no_local_path(written, donor):
    found = find_donor(Repo("m", "path"), encode({MODEL: {"_name_or_path": written}}), {}, None)
    assert (found and found.repo_id) == donor


def test_steps_name_a_donor_and_the_survey_counts_the_fixes(serve, store, tmp_path):
    hub = serve(
        FakeRepo("o/empty", NO_VOCABULARY, downloads=90),
        FakeRepo("o/larger", t5(count=50), downloads=50),
        FakeRepo("o/base", small(), downloads=9),
        FakeRepo("o/new", t5("new"), downloads=7),
    )
    crawl(hub, store)
    assert {
        row["answer"]: (row["repos"], row["downloads"])
        for row in call_json("sql", "known_fixes", "--store", store)
    } == {
        "unknown": (2, 59),
        "a fault with no known fix": (1, 90),
        "safe fix": (1, 7),
    }
    assert rows(store, "SELECT repo_id, fix FROM findings WHERE fix IS NOT NULL") == [("o/new", "safe")]

    folder = write_folder(tmp_path / "m", edited(NO_VOCABULARY, MODEL, _name_or_path="o/empty"))
    assert call_json("check", folder, code=1)["donor"] == "o/empty"
    result = call_json("check", folder, "--store", store, code=1)
    [finding] = result["findings"]
    download = f"hf download o/base --revision {hub.repos['o/base'].sha} --include {SPIECE} --include {JSON}"
    assert (result["donor"], result["fix_command"]) == ("o/base", None)
    assert f"{download} --local-dir {folder}" in finding["remedy"]


def test_remedies_fit_the_files_at_hand(tmp_path):
    write_folder(tmp_path / "a", without(CASES["NO_CLASS"][0], CONFIG, MAP))
    write_folder(tmp_path / "b", edited(donut(pairs("a")), MODEL, decoder={"vocab_size": 40}))
    result = call_json("check", tmp_path, code=1)
    remedies = {
        f["code"]: f["remedy"] for one in [result, *result["other_tokenizers"]] for f in one["findings"]
    }
    assert "There is no tokenizer_config.json yet" in remedies["NO_CLASS"]
    assert "model.decoder.resize_token_embeddings(50)" in remedies["ID_BEYOND_VOCAB"]


def test_like_names_the_keys_of_any_line_that_have_no_tags(tmp_path):
    folder = write_folder(tmp_path / "m", donut([*pairs("total", "menu", "Due_Date"), "<s_half>"]))
    labels = [{"menu": [{"total": 1}]}] * 500 + [
        {"due date": 1, "half": 2},
        {"text_sequence": "a"},
        {"half": 3},
    ]
    lines = [
        json.dumps({"file_name": "a.png", "ground_truth": json.dumps({"gt_parse": one})}) for one in labels
    ]
    lines[7] = lines[7][:30]
    (path := tmp_path / "metadata.jsonl").write_text("\ufeff" + "\r\n".join(lines))
    assert call_json("check", folder, "--like", path)["like"] == {
        "labels": 502,
        "keys": 4,
        "missing": [
            {"key": "half", "labels": 2, "similar_field": None},
            {"key": "due date", "labels": 1, "similar_field": "Due_Date"},
        ],
        "unread_lines": [8],
    }
    result = call_cli("check", folder, "--like", path, "--strict", code=1)
    assert "No pair of tags for 2 of the 4 keys" in result.stdout
    assert "left out: 8" in result.stderr


def test_the_nearest_cause_is_named_before_a_costly_remedy(tmp_path):
    slow, words = small(slow=True), bert()
    folders = {
        "renamed": without(slow, SPIECE) | {"my-32k.model": slow[SPIECE], "notes.model": b"no model"},
        "renamed list": without(words, "vocab.txt") | {"bert-base-vocab.txt": words["vocab.txt"]},
        "misnamed": naming_eos("</s>"),
        "sentinels": edited(slow, MODEL, vocab_size=43),
        "foreign config": edited(small(), MODEL, eos_token_id=2, pad_token_id=1),
    }
    for name, files in folders.items():
        write_folder(tmp_path / name, files)
    result = call_json("check", tmp_path, code=1)
    remedies = {one["repo_id"]: one["findings"][0]["remedy"] for one in [result, *result["other_tokenizers"]]}
    assert remedies["renamed"].startswith("Rename my-32k.model to spiece.model.")
    assert remedies["renamed list"].startswith("Rename bert-base-vocab.txt to vocab.txt.")
    assert remedies["misnamed"].startswith("Set eos_token to <|turn|>")
    assert "set extra_ids to 0" in remedies["sentinels"]
    assert "Set eos_token_id to 1 and pad_token_id to 0" in remedies["foreign config"]


def test_a_renamed_vocabulary_is_found_on_the_hub_too(serve):
    files = without(small(slow=True), SPIECE) | {"spm.model.v2": small(slow=True)[SPIECE]}
    result = call_json("check", "o/m", hub=serve(FakeRepo("o/m", files)), code=1)
    assert result["findings"][0]["remedy"].startswith("Rename spm.model.v2 to spiece.model.")


def test_a_pipeline_that_pads_to_a_wrong_limit_is_an_error(tmp_path):
    for name, length in {"unset": None, "long": 512, "sound": 77}.items():
        files = edited(limited(length), CONFIG, tokenizer_class="CLIPTokenizer")
        write_folder(tmp_path / name / "tokenizer", without(files, MODEL))
        write_folder(tmp_path / name, {"text_encoder/config.json": files[MODEL]})
    result = call_json("check", tmp_path, code=1)
    found = {
        one["repo_id"]: [f["severity"] for f in one["findings"] if f["code"] == "MAX_LENGTH_BEYOND_POSITIONS"]
        for one in [result, *result["other_tokenizers"]]
    }
    assert found == {"unset/tokenizer": ["error"], "long/tokenizer": ["error"], "sound/tokenizer": []}
