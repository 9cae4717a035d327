"""`compare`, by real loads. These need a package index."""

import asyncio
import json

import msgspec
import pytest

from tests.comparison.change_cases import CHANGES
from tests.helpers import (
    CONFIG,
    JSON,
    LFS_POINTER,
    PAIR,
    SPIECE,
    call_cli,
    call_json,
    edited,
    made_once,
    without,
    write_folder,
)
from tests.hub_server import FakeRepo
from tests.queries.pipelines import generic
from tests.side_by_side.cases import PAIRS, T5, TAGS
from tokcensus.builds.environments import prepare
from tokcensus.demo.builders import donut
from tokcensus.errors import TokcensusError
from tokcensus.side_by_side.result import CompareResult
from tokcensus.side_by_side.run import comparer
from tokcensus.sources.target import read_one_tokenizer

UNUSABLE = {
    "stub": (without(T5, JSON, SPIECE), "does not work under"),
    "pointer": (without(T5, SPIECE) | {JSON: LFS_POINTER}, "Git LFS pointer"),
    "remote": (edited(T5, CONFIG, auto_map={"AutoTokenizer": ["a.Own", None]}), "remote code is never run"),
}


@pytest.fixture(scope="module", params=PAIR)
def compared(request, tmp_path_factory):
    """By name, each pair's result or error. Two workers serve them all."""
    sides = {name: pair[:2] for name, pair in PAIRS.items()}
    sides |= {name: (files, files) for name, (files, _) in UNUSABLE.items()}

    async def make(scratch):
        build, results = prepare(request.param), {}
        async with comparer(build, build) as ready:
            for name, both in sides.items():
                folders = (
                    write_folder(scratch / name / side, files) for side, files in zip("ab", both, strict=True)
                )
                try:
                    results[name] = await ready.compare(
                        *(read_one_tokenizer(str(f), "read") for f in folders)
                    )
                except TokcensusError as error:
                    results[name] = str(error)
        (scratch / "results.json").write_bytes(msgspec.json.encode(results))

    scratch = made_once(tmp_path_factory, f"compared {request.param}-", lambda path: asyncio.run(make(path)))
    return msgspec.json.decode((scratch / "results.json").read_bytes(), type=dict[str, CompareResult | str])


def test_each_pair_gets_its_verdict_in_the_first_line(compared):
    said = {name: (compared[name].verdict, compared[name].lines()[0]) for name in PAIRS}
    wrong = {name: (verdict, line) for name, (verdict, line) in said.items() if PAIRS[name].says not in line}
    assert wrong == {}
    assert {name: said[name][0] for name in PAIRS} == {name: pair.verdict for name, pair in PAIRS.items()}


def test_moved_tokens_are_named_with_a_text_that_shows_them(compared):
    result = compared["swapped words"]
    assert [(one.token, one.before_id, one.after_id) for one in result.moved] == [
        ("▁the", 43, 44),
        ("▁and", 44, 43),
    ]
    assert (result.differences[0].text, result.added, result.removed) == ("the red fox", [], [])
    assert [one.token for one in compared["tags"].added] == TAGS
    assert [one.token for one in compared["lost tags"].removed] == TAGS


def test_a_text_is_found_for_a_step_that_no_built_in_text_shows(compared):
    assert compared["a step that no built-in text shows"].differences[0].text in ("£", "¥")


def test_an_added_word_that_splits_ordinary_text_otherwise_is_shown(compared):
    result = compared["a word that the texts have"]
    assert (result.differences, result.effects_of_added[0].text) == ([], "fox")


def test_what_does_not_work_or_cannot_be_tried_is_not_the_same_as_itself(compared):
    assert [name for name, (_, cause) in UNUSABLE.items() if cause not in compared[name]] == []


def test_a_revision_and_a_repo_are_compared_on_your_texts(serve, tmp_path):
    hub = serve(FakeRepo("o/m", PAIRS["swapped tags"].a), FakeRepo("o/tuned", PAIRS["swapped tags"].b))
    first = hub.repos["o/m"].sha
    (tmp_path / "texts.txt").write_text("my <s_date> text\n")
    options = ("--texts", tmp_path / "texts.txt", "--transformers", PAIR[0])
    result = call_json("compare", f"o/m@{first}", "o/tuned", *options, hub=hub, code=1)
    assert [one["token"] for one in result["moved"]] == ["<s_total>", "<s_date>"]
    assert (result["verdict"], result["a"]["revision"]) == ("differs", first)
    assert "my <s_date> text" in [found["text"] for found in result["differences"]]


def test_an_original_under_one_build_is_held_against_its_repair_under_another(tmp_path):
    original = write_folder(tmp_path / "original", CHANGES["a dropped pre-tokenizer"].faulty)
    repair = write_folder(tmp_path / "repair", generic(CHANGES["a dropped pre-tokenizer"].faulty))
    output = call_cli("compare", original, original, "--transformers", *PAIR, code=1).stdout
    assert output.startswith("Different: another pre-tokenizer")
    result = call_json("compare", original, repair, "--transformers", *PAIR)
    assert (result["verdict"], result["a"]["transformers"], result["b"]["transformers"]) == ("same", *PAIR)


@pytest.mark.parametrize(
    ("b", "options", "cause"),
    [
        ("typo", (), "no such file or folder"),
        ("a/tokenizer.json", (), "needs the tokenizer's whole folder"),
        ("runs", (), "it has 2 tokenizers (1, 2); name one of them"),
        ("a", ("--transformers", "4.46..latest"), "not the range"),
        ("a", ("--transformers", "4.46", "4.57", "5"), "one for each side"),
    ],
)
def test_bad_input_exits_2(tmp_path, b, options, cause):
    for folder in ("a", "runs/1", "runs/2"):
        write_folder(tmp_path / folder, donut())
    assert cause in call_cli("compare", tmp_path / "a", tmp_path / b, *options, code=2).stderr


def test_a_strangers_token_stays_text_in_a_terminal_and_a_notebook(compared):
    result = msgspec.json.decode(msgspec.json.encode(compared["tags"]), type=CompareResult)
    result.added[0].token = "<script>\x1b[2J"
    assert json.dumps(result.added[0].token) in str(result) == repr(result)
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<s" not in result._repr_html_()
