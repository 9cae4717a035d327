"""The words for a result that is too large, or too odd, to make with real loads."""

import msgspec

from tokcensus.cli.verify_text import print_verify
from tokcensus.comparison.results import Difference
from tokcensus.comparison.wording import example
from tokcensus.verify.comment import markdown_comment
from tokcensus.verify.result import OwnTexts, VerifyResult

HOSTILE = "```\n@octocat <img src=x> \x1b[2J"


def result_with(causes, repos):
    difference = {"aspect": "ids", "cause": "model", "kinds": ["prose"], "texts": 1}
    difference |= dict.fromkeys(("detail", "text"), HOSTILE) | {"before": [HOSTILE], "after": ["b"]}
    row = {"subfolder": HOSTILE, "verdict": "changed", "downloads": 1, "differences": [difference]}
    row |= {"is_private": False, "is_gated": False, "revision": None}

    def totals(count):
        return {"verdict": "changed", "cause": None} | dict.fromkeys(
            ("tokenizers", "repos", "owners", "downloads"), count
        )

    libraries = {"before_tokenizers": "0.22", "after_tokenizers": "0.23"}
    result = {
        "snapshot_id": None,
        "loads_run": 0,
        "unchecked": 0,
        "incomplete_reason": None,
        "compared": {"before": "1", "after": "2", "aspects": ["ids"], "built_in_texts": 9, "your_texts": 0}
        | libraries,
        "left_out": {"variants": 3, "repos": 4, "downloads": 5},
        "verdicts": [totals(len(causes) * repos)],
        "causes": [totals(repos) | {"cause": cause} for cause in causes],
        "tokenizers": [row | {"repo_id": f"o/{n}", "cause": cause} for cause in causes for n in range(repos)],
        "versions": [],
    }
    return msgspec.convert(result, VerifyResult)


def test_a_comment_is_capped_and_counts_what_it_leaves_out():
    comment = markdown_comment(result_with([f"cause {n}" for n in range(30)], 100), is_from_hub=True)
    assert "### Changed: 3,000 repos, 3,000 owners, 3,000 downloads" in comment
    assert comment.count("- … and 95 more") == 8
    assert "22 more causes, with 2,200 tokenizers, left out" in comment
    assert "--cover left out 3 variants in 4 repos" in comment


def test_strangers_text_stays_text_in_a_comment():
    before, fenced, after = markdown_comment(result_with([HOSTILE], 1), is_from_hub=True).split("\n```")
    assert [part for part in (" @octocat", "n@octocat", " <img", "\x1b") if part in before + after] == []
    assert len(fenced.splitlines()) == 4


def test_a_name_starts_no_list_and_the_user_s_texts_are_counted():
    result = result_with(["model"], 1)
    (tokenizer,) = result.tokenizers
    tokenizer.repo_id, tokenizer.subfolder = "1. model", ""
    tokenizer.differences[0].kinds, tokenizer.own_texts = ["your texts"], OwnTexts(7, 2000)
    comment = markdown_comment(result, is_from_hub=False)
    assert "\n- 1\\. model (1 download): 7 of 2,000 texts change" in comment
    assert "ids changed on your texts by the model" in comment


def test_the_terminal_says_how_many_rows_are_not_shown(capsys):
    print_verify(result_with([HOSTILE], 40), is_from_hub=True)
    printed = capsys.readouterr().out
    assert "15 more tokenizers not shown" in printed
    assert "\x1b" not in printed


def test_a_long_example_starts_near_the_difference_and_falls_back_on_ids():
    tokens = ["a"] * 40
    ids = {"before_ids": [*range(39), 1], "after_ids": [*range(39), 2]}
    lines = example(Difference("ids", "model", "", "a", tokens, tokens, **ids))
    assert lines[1:] == ["before  …[36, 37, 38, 1]", "after   …[36, 37, 38, 2]"]
