import pytest

from tests.helpers import CONFIG, call_cli, cli_json, run_cli, write_folder
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import donut, encode, t5


def test_a_sound_folder_exits_0_with_its_facts(tmp_path):
    result = cli_json("check", write_folder(tmp_path, t5()))
    assert (result["sentinel_order"], result["loads_v4"], result["findings"]) == ("reversed", True, [])


def test_an_error_exits_1_with_a_remedy_and_how_common_it_is(tmp_path, demo_store):
    output = call_cli("check", write_folder(tmp_path, t5(extra_ids=7)), "--store", demo_store, code=1).stdout
    assert output.index("sentinel_count") < output.index("error COUNT_MISMATCH") < output.index("remedy")
    assert "seen in  5 of 134 repos" in output


def test_strict_repairs_nothing(tmp_path):
    write_folder(tmp_path, t5() | {CONFIG: b"\xef\xbb\xbf" + encode(t5())[CONFIG]})
    assert "repaired a byte-order mark" in call_cli("check", tmp_path).stdout
    assert "error UNREADABLE" in call_cli("check", tmp_path, "--strict", code=1).stdout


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
