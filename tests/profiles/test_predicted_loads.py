"""Outcomes in any family. tests/verify/ holds the same folders against real releases."""

import pytest

from tests.helpers import (
    all_checked,
    call_cli,
    call_json,
    crawl,
    rows,
    write_folder,
)
from tests.hub_server import FakeRepo
from tests.profiles.outcome_cases import OUTCOMES, UNKNOWN
from tokcensus.demo.builders import t5


def test_outcomes_under_each_release():
    results = all_checked([files for files, _ in OUTCOMES.values()])
    predicted = {
        name: " ".join(o["outcome"] for o in r["outcomes"]) for name, r in zip(OUTCOMES, results, strict=True)
    }
    assert predicted == {name: expected for name, (_, expected) in OUTCOMES.items()}


def test_an_unknown_outcome_says_why_and_points_to_a_real_load():
    for cause, result in zip(UNKNOWN, all_checked(list(UNKNOWN.values())), strict=True):
        for outcome in result["outcomes"]:
            assert (outcome["outcome"], cause in outcome["reason"], "real load" in outcome["reason"]) == (
                None,
                True,
                True,
            )


def test_a_model_without_a_tokenizer_gets_an_outcome_and_dilutes_no_share(serve, store):
    bare = {"config.json": {"model_type": "t5"}, "vae/config.json": {"model_type": "vae"}}
    crawl(serve(FakeRepo("o/bare", bare), FakeRepo("o/whole", t5())), store)
    assert rows(
        store, "SELECT subfolder, release, outcome FROM outcomes WHERE repo_id = 'o/bare' ORDER BY 2"
    ) == [
        ("", "4.44", "fails"),
        ("", "4.57", "fails"),
        ("", "5.27", "stub"),
    ]
    assert rows(store, "SELECT status FROM repos ORDER BY repo_id") == [("no_tokenizer",), ("ok",)]
    assert rows(store, "SELECT repo_id FROM tokenizers") == [("o/whole",)]
    assert [row[:3] for row in rows(store, "models_without_tokenizer")] == [("stub", 1, 1)]


@pytest.mark.parametrize("has_tokenizer", [False, True])
def test_check_blames_a_bare_model_unless_its_tokenizer_is_nearby(tmp_path, has_tokenizer):
    write_folder(tmp_path / "text_encoder", {"config.json": {"model_type": "t5"}})
    if has_tokenizer:
        write_folder(tmp_path / "tokenizer", t5())
        assert call_json("check", tmp_path)["other_tokenizers"] == []
    else:
        printed = call_cli("check", tmp_path, code=1).stdout
        assert "loads with no vocabulary under transformers 5.27.1" in " ".join(printed.split())
        assert "error NO_VOCABULARY" in printed
