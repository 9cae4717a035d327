import pytest

from tests.helpers import CONFIG, call_cli, call_json, cli_json, edited, run_cli, without, write_folder
from tests.hub_server import FakeRepo
from tests.queries.pipelines import BYTES
from tokcensus.demo.builders import donut, encode, t5


def test_a_sound_folder_exits_0_with_its_facts(tmp_path):
    result = cli_json("check", write_folder(tmp_path, t5()))
    assert (result["sentinel_order"], result["loads_v4"], result["findings"]) == ("reversed", True, [])


def test_an_error_exits_1_with_a_remedy_and_how_common_it_is(tmp_path, demo_store):
    output = call_cli("check", write_folder(tmp_path, t5(extra_ids=7)), "--store", demo_store, code=1).stdout
    assert output.startswith(f"{tmp_path} fails the check: 1 error")
    assert output.index("error COUNT_MISMATCH") < output.index("remedy")
    assert "seen in  5 of 134 repos" in output


def test_information_and_details_wait_for_verbose(tmp_path):
    folder = write_folder(tmp_path, edited(BYTES, CONFIG, pad_token="<|turn|>"))
    brief, full = (call_cli("check", folder, *options).stdout for options in ([], ["--verbose"]))
    assert brief.startswith(f"{folder} passes the checks on its files alone, with no error and no warning.")
    details = ("PAD_IS_EOS", "STEPS_REBUILT", "highest_id")
    assert [(part in brief, part in full) for part in details] == [(False, True)] * 3
    assert "sentinel" not in full.partition("  family")[2]


def test_an_ignored_code_is_named_and_fails_nothing(tmp_path):
    folder = write_folder(tmp_path, donut(["</s_a>"]))
    call_cli("check", folder, "--strict", code=1)
    result = call_json("check", "--strict", "--ignore", "TAG_CLOSE_ONLY", "ID_GAP", folder)
    assert (result["verdict"], result["ignored"]) == ("passes", ["TAG_CLOSE_ONLY"])
    assert "did you mean TAG_CLOSE_ONLY?" in call_cli("check", folder, "--ignore", "TAG_CLOSE", code=2).stderr


@pytest.mark.parametrize("lead", [b"\xef\xbb\xbf", b"// my notes\n"])
def test_a_folder_is_judged_as_it_is_on_disk_and_a_lone_file_as_repaired(tmp_path, lead):
    write_folder(tmp_path, t5() | {CONFIG: lead + encode(t5())[CONFIG]})
    result = call_json("check", tmp_path, code=1)
    assert {row["outcome"] for row in result["outcomes"]} == {"fails"}
    assert [(row["code"], row["severity"], row["fix"]) for row in result["findings"]] == [
        ("UNREADABLE", "error", "safe")
    ]
    alone = call_json("check", tmp_path / CONFIG)
    assert (result["extra_ids"], alone["extra_ids"], alone["findings"], len(alone["notes"])) == (
        100,
        100,
        [],
        1,
    )


def test_a_file_under_another_name_is_no_file_to_transformers(tmp_path):
    write_folder(tmp_path, without(t5(), CONFIG) | {"tokenizer_config (1).json": t5()[CONFIG]})
    result = call_json("check", tmp_path, code=1)
    assert {row["outcome"] for row in result["outcomes"]} == {None}
    assert "it is saved as tokenizer_config (1).json" in result["findings"][0]["message"]


def test_what_only_a_real_load_can_tell_is_not_predicted(tmp_path):
    write_folder(tmp_path / "lookalike", t5(slow=True) | {"my_tokenizer.model": b"0"})
    write_folder(tmp_path / "versioned", edited(t5(), CONFIG, fast_tokenizer_files=["tokenizer.5.0.json"]))
    for name, class_name in {
        "slow": "T5Tokenizer",
        "fast": "T5TokenizerFast",
        "other": "GPT2Tokenizer",
    }.items():
        write_folder(tmp_path / name, {"model_index.json": {"tokenizer": ["transformers", class_name]}})
        write_folder(tmp_path / name / "tokenizer", t5())
    result = call_json("check", tmp_path)
    found = {row["repo_id"]: row["loads_v5"] for row in [result, *result["other_tokenizers"]]}
    assert found == {
        "lookalike": None,
        "versioned": None,
        "slow/tokenizer": True,
        "fast/tokenizer": True,
        "other/tokenizer": None,
    }


def test_a_subfolder_that_cannot_be_searched_is_no_pass(tmp_path):
    write_folder(tmp_path / "sound", t5())
    (tmp_path / "llama-3.1-8b").symlink_to(tmp_path / "unmounted/model")
    result = call_cli("check", tmp_path, code=2)
    assert result.stdout.startswith(f"{tmp_path} could not be checked in full")
    assert "llama-3.1-8b: it is a link" in result.stderr


@pytest.mark.parametrize(
    ("files", "target", "cause"),
    [
        ({}, "typo/tokenizer.json", "no such file"),
        ({"notes.txt": b"hello"}, "", "no tokenizer files"),
        ({"notes.txt": b"hello"}, "notes.txt", "not valid JSON"),
        ({"pasted": {"<a>": "7"}}, "pasted", "not a whole number"),
        (t5(extra_ids=10**9), "", "over the limit"),
    ],
)
def test_unusable_input_exits_2(tmp_path, files, target, cause):
    assert cause in call_cli("check", write_folder(tmp_path, files) / target, code=2).stderr


def test_a_repo_is_checked_in_all_its_folders(serve):
    hub = serve(FakeRepo("o/m", t5() | {f"old/{name}": value for name, value in t5(extra_ids=7).items()}))
    result = cli_json("check", "o/m", hub=hub, code=1)
    assert (result["revision"], result["findings"]) == (hub.repos["o/m"].sha, [])
    assert [other["subfolder"] for other in result["other_tokenizers"]] == ["old"]
    assert "never existed" in run_cli("check", "o/missing", hub=hub, code=2).stderr


def test_escapes_in_tokens_do_not_reach_the_terminal(tmp_path):
    output = call_cli("check", write_folder(tmp_path, donut(["</s_\x1b]0;x\x07>"]))).stdout
    assert r"no opening tag for </s_\x1b]0;x\x07>" in output
