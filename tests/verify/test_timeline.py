"""`verify` over a range of releases, and with the user's own texts. These need a package index."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.comparison.change_cases import FOLDING_T5, GPT2, METASPACE_ALONE, T5
from tests.helpers import CONFIG, JSON, PAIR, call_cli, call_json, cli_command, cli_environment, edited, rows
from tests.hub_server import FakeRepo
from tests.verify.test_gate import write_all
from tokcensus.builds.environments import prepare
from tokcensus.errors import TokcensusError

pytestmark = pytest.mark.usefixtures("own_cache")
RANGE = ("--transformers", "4.57..5.3")


def spans(row):
    return [(span["first"], span["last"], span["verdict"], span["cause"]) for span in row["timeline"]]


def test_a_regression_that_came_and_went_is_a_span_and_fails_the_gate(tmp_path):
    inputs = ("--path", write_all(tmp_path / "in", {"folding": FOLDING_T5, "steady": GPT2}))

    first = call_cli("verify", *RANGE, *inputs, "--fail-on-change", "--format", "json", code=1)

    result = json.loads(first.stdout)
    folding, steady = result["tokenizers"]
    assert spans(folding) == [
        ("4.57.6", "4.57.6", "same", None),
        ("5.0.0", "5.2.0", "changed", "normalizer"),
        ("5.3.0", "5.3.0", "same", None),
    ]
    assert (folding["verdict"], spans(steady)) == ("same", [("4.57.6", "5.3.0", "same", None)])
    assert result["newest_safe"] == folding["newest_safe"] == "5.3.0"
    assert first.stderr.endswith("--fail-on-change: 1 of 2 tokenizers changed or broke.\n")
    assert "Loading tokenizers 1 to 2 under 4.57.6 and 5.0.0" in first.stderr

    shorter = call_json("verify", "--transformers", "4.57..5.2", *inputs)
    assert [row["newest_safe"] for row in (shorter, *shorter["tokenizers"])] == ["4.57.6", "4.57.6", "5.2.0"]
    assert shorter["loads_run"] == 0

    for form in ("text", "markdown"):
        shown = call_cli("verify", *RANGE, *inputs, "--format", form).stdout
        assert "\n.      e     e     e     .      5.3.0        folding\n" in shown
        assert "Under 5.0.0 to 5.2.0, other ids for edge cases: 1 tokenizer" in shown
        assert "Newest release that is safe for both, coming from 4.57.6: 5.3.0." in shown.splitlines()[-1]


def test_a_release_that_cannot_be_used_is_unknown_and_the_rest_go_on(tmp_path, monkeypatch):
    def prepare_or_fail(spec, *arguments, **options):
        if spec == "5.1.0":
            raise TokcensusError("cannot install transformers 5.1.0: no wheel")
        build = prepare(spec, *arguments, **options)
        # This Python has no transformers to import.
        return replace(build, python=sys.executable, bytecode=None) if spec == "5.0.0" else build

    monkeypatch.setattr("tokcensus.builds.series.prepare", prepare_or_fail)
    gate = (
        "verify",
        "--transformers",
        "4.57..5.2",
        "--path",
        write_all(tmp_path / "in", {"m": GPT2}),
        "--fail-on-change",
    )

    result = call_json(*gate, code=2)

    first, broken, absent, last = spans(result["tokenizers"][0])
    assert (first[2], broken[2], last[2]) == ("same", "unknown", "same")
    assert absent == ("5.1.0", "5.1.0", "unknown", "cannot install transformers 5.1.0: no wheel")
    assert "5.0.0 does not import" in result["unavailable_builds"][0]["reason"]
    assert "Could not be used: transformers 5.0.0, 5.1.0." in call_cli(*gate, "--allow-unchecked").stdout


def without_release(monkeypatch, *absent):
    def prepare_or_fail(spec, *arguments, **options):
        if spec in absent:
            raise TokcensusError(f"cannot install transformers {spec}: no wheel")
        return prepare(spec, *arguments, **options)

    monkeypatch.setattr("tokcensus.builds.series.prepare", prepare_or_fail)


def test_no_release_is_safe_if_the_first_cannot_be_installed(tmp_path, monkeypatch):
    without_release(monkeypatch, "4.57.6")
    inputs = ("--path", write_all(tmp_path / "in", {"changes with 5.0": METASPACE_ALONE}))
    command = ("verify", "--transformers", "4.57..5.1", *inputs)

    result = call_json(*command)

    assert (result["newest_safe"], result["tokenizers"][0]["newest_safe"]) == (None, None)
    assert [span[:3] for span in spans(result["tokenizers"][0])] == [
        ("4.57.6", "4.57.6", "unknown"),
        ("5.0.0", "5.1.0", "same"),
    ]
    assert "No release is known to be safe coming from 4.57.6, which could not" in call_cli(*command).stdout
    assert (
        "nothing to compare it with"
        in call_cli("verify", "--transformers", "4.57..5.0", *inputs, code=2).stderr
    )


def test_the_one_release_that_installs_is_not_compared_with_itself(tmp_path, monkeypatch, store):
    without_release(monkeypatch, "5.0.0")
    inputs = ("--path", write_all(tmp_path / "in", {"m": METASPACE_ALONE}))
    (tmp_path / "t.txt").write_text("a  fox\n")
    texts = ("--texts", tmp_path / "t.txt", "--changed-texts", tmp_path / "changed.jsonl")

    verified = call_cli("verify", "--transformers", "4.57..5.0", *inputs, *texts, "--fail-on-change", code=2)
    crawled = call_cli("crawl", "--store", store, "--verify", "4.57..5.0", *inputs, code=1)

    assert "It says nothing of 1 tokenizer that could not be compared." in verified.stderr
    assert "absent" not in verified.stdout
    assert "only transformers 4.57.6 could be installed" in crawled.stderr
    assert rows(store, "SELECT ids_change FROM tokenizers") == [(None,)]


def test_a_tokenizer_that_starts_to_work_and_then_changes_says_both(tmp_path):
    saved_by_5 = edited(FOLDING_T5, CONFIG, extra_special_tokens=["<extra_id_0>"])
    inputs = ("--path", write_all(tmp_path / "in", {"m": saved_by_5}))
    for form in ("text", "markdown"):
        shown = call_cli(
            "verify", "--transformers", "4.57.6", "5.2.0", "5.3.0", *inputs, "--format", form
        ).stdout
        assert "It changes again with 5.3.0; start from 5.2.0 to see how. Under 4.57.6 it does not" in shown


def test_no_release_is_safe_for_all_if_one_was_not_compared_and_a_private_repo_is_not_drawn(serve):
    hub = serve(
        FakeRepo("o/open", GPT2),
        FakeRepo("o/gated", T5, gated=True),
        FakeRepo("o/secret", METASPACE_ALONE, private=True),
    )
    command = ("verify", "--transformers", "4.57..5.1", "--author", "o")
    result = call_json(*command, hub=hub)
    assert (result["newest_safe"], result["tokenizers"][-1]["newest_safe"]) == (None, "5.1.0")

    comment = call_cli(*command, "--format", "markdown", hub=hub, HF_TOKEN=hub.token).stdout
    assert ("o/open" in comment, "secret" in comment, "Metaspace" in comment) == (True, False, False)


@pytest.mark.slow
def test_ctrl_c_keeps_the_finished_loads_and_stores_no_false_failure(tmp_path):
    arguments = ("verify", *RANGE, "--path", write_all(tmp_path / "in", {"m": GPT2}))
    quick_log = (
        "import tokcensus.progress as p; p._LOG_SECONDS = 0; from tokcensus.__main__ import main; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", quick_log, *cli_command(*arguments)[4:]],
        env=cli_environment(),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stderr if "of 5 builds done" in line and "(0 of" not in line)
        os.killpg(process.pid, signal.SIGINT)
        assert "The finished loads are kept" in process.stderr.read()
    assert process.returncode == 130

    result = call_json(*arguments)
    assert 0 < result["loads_run"] <= 3
    assert spans(result["tokenizers"][0]) == [("4.57.6", "5.3.0", "same", None)]


def test_every_line_of_the_user_s_texts_counts_for_each_tokenizer(tmp_path):
    spaced = [f"a  fox {number}" for number in range(400)]
    texts = [*["the fox"] * 5, *["a  fox"] * 2, *spaced]
    records = [{"text": text, "id": number, "line": "theirs"} for number, text in enumerate(texts)]
    (tmp_path / "t.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    folders = {
        "a decodes": edited(T5, JSON, decoder={"type": "Fuse"}),
        "b spaces": METASPACE_ALONE,
        "c steady": T5,
        "d cut": T5 | {JSON: b"{"},
    }
    command = (
        "verify",
        "--transformers",
        *PAIR,
        "--path",
        write_all(tmp_path / "in", folders),
        "--texts",
        tmp_path / "t.jsonl",
    )

    result = call_json(*command, "--changed-texts", tmp_path / "changed.jsonl")

    assert [(row["repo_id"], row["verdict"], row["own_texts"]) for row in result["tokenizers"]] == [
        ("b spaces", "changed", {"changed": 402, "total": 407}),
        ("a decodes", "changed", {"changed": 0, "total": 407}),
        ("d cut", "fails", {"changed": None, "total": 407}),
        ("c steady", "same", {"changed": 0, "total": 407}),
    ]
    written = (tmp_path / "changed.jsonl").read_text()
    assert list(map(json.loads, written.splitlines())) == [
        {"tokenizer": "b spaces", "_line": record["id"] + 1} | record for record in records[5:]
    ]
    shown = call_cli(*command, "--changed-texts", tmp_path / "again.jsonl").stdout
    assert all(part in shown for part in ("Ran 0 loads", "402 of 407 texts change", " 0 of 407 texts change"))
    assert (tmp_path / "again.jsonl").read_text() == written

    assert "would overwrite" in call_cli(*command, "--changed-texts", tmp_path / "t.jsonl", code=2).stderr
    assert "needs --texts" in call_cli(*command[:-2], "--changed-texts", tmp_path / "x", code=2).stderr


def test_texts_that_change_under_a_middle_build_are_counted_for_each_tokenizer(tmp_path):
    (tmp_path / "t.txt").write_text("the fox\nthe ﬁn fox\n", encoding="utf-8")
    inputs = write_all(tmp_path / "in", {"one": FOLDING_T5, "two": FOLDING_T5, "steady": GPT2})
    texts = ("--texts", tmp_path / "t.txt", "--changed-texts", tmp_path / "changed.jsonl")

    finished = call_cli("verify", *RANGE, "--path", inputs, *texts)

    shown = finished.stdout
    assert "for the texts whose ids change under 5.3.0. For another release" in finished.stderr
    assert "\n  1 of 2 texts change in one\n  1 of 2 texts change in two\n" in shown
    assert "your texts under 5.3.0" in shown
    assert shown.count("0 of 2 texts change") == 3
