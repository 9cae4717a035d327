import json
from collections import Counter

import pytest

import tokcensus
from tests.helpers import (
    CONFIG,
    JSON,
    SPIECE,
    all_checked,
    checked,
    crawl,
    edited,
    rows,
    run_cli,
    without,
    write_folder,
)
from tests.hub_server import FakeRepo
from tests.queries.change_cases import (
    CHANGES,
    DIGITS_APART,
    GPT2,
    GPT2_MERGING_DIGITS,
    METASPACE_ALONE,
    PLBART,
    T5,
)
from tests.queries.pipelines import generic, with_model
from tokcensus.demo.builders import METASPACE, t5, words
from tokcensus.files.records import git_blob_id

CHANGE_CODES = {change.code for change in CHANGES.values()}


def changes_in(result):
    return {found["code"]: found for found in result["findings"] if found["code"] in CHANGE_CODES}


@pytest.fixture(scope="module")
def judged():
    results = all_checked([files for change in CHANGES.values() for files in (change.faulty, change.twin)])
    return dict(zip(CHANGES, zip(results[::2], results[1::2], strict=True), strict=True))


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_weighed_and_its_twin_is_cleared(judged, name):
    change, (faulty, twin) = CHANGES[name], judged[name]
    assert (faulty["ids_change"], changes_in(faulty)[change.code]["severity"]) == (
        change.extent,
        change.severity,
    )
    assert (twin["ids_change"], changes_in(twin)) == ("none", {})


def test_a_finding_shows_the_text_and_names_the_part(judged):
    finding = changes_in(judged["a dropped pre-tokenizer"][0])["STEPS_REBUILT"]
    assert finding["message"] == (
        '"fox 12" is [f o x Ġ 1 2] under 4.57 and [f o x Ġ 12] under 5.27; '
        "pre_tokenizer goes from Digits(individual_digits) + ByteLevel to ByteLevel"
    )


def test_what_cannot_be_told_is_null_with_a_reason():
    growing = {"type": "Replace", "pattern": {"Regex": ""}, "content": "a" * 20}
    folders = {
        "does not work under both": without(T5, JSON, SPIECE),
        "erases an added token": t5(slow=True, added=["  "]),
        "that code differs": PLBART,
        "not known to work": edited(
            T5, CONFIG, tokenizer_class="Own", auto_map={"AutoTokenizer": ["a.Own", None]}
        ),
        "make a text too long": edited(
            T5, JSON, normalizer={"type": "Sequence", "normalizers": [growing] * 4}
        ),
    }
    for reason, result in zip(folders, all_checked(list(folders.values())), strict=True):
        assert (result["ids_change"], changes_in(result)) == (None, {})
        assert reason in result["ids_change_reason"]
    assert "STEPS_REBUILT" in result["not_checked"]


def test_a_tokenizer_that_only_version_5_loads_is_held_against_its_own_file():
    files = edited(GPT2_MERGING_DIGITS, JSON, pre_tokenizer=DIGITS_APART)
    result = checked(edited(files, CONFIG, extra_special_tokens=["<|turn|>"]))
    assert (result["loads_v4"], result["ids_change"]) == (False, None)
    assert "[f o x Ġ 1 2] in tokenizer.json and" in changes_in(result)["STEPS_REBUILT"]["message"]


def test_dropout_that_both_releases_keep_is_no_change():
    assert checked(generic(with_model(GPT2_MERGING_DIGITS, dropout=0.5)))["ids_change"] == "none"


def test_a_header_among_the_merges_is_no_fault():
    merges = ["#version: 0.2 - a header", *GPT2[JSON]["model"]["merges"]]
    result = checked(with_model(GPT2, merges=merges))
    assert (result["loads_v4"], result["loads_v5"], result["ids_change"]) == (True, True, "none")


def test_a_prefix_that_would_end_the_process_is_not_built(tmp_path):
    vocabulary = GPT2[JSON]["model"]["vocab"] | {"iĠ": 261}
    files = with_model(GPT2, vocab=vocabulary, merges=["i Ġ"], continuing_subword_prefix="#")
    result = run_cli("check", write_folder(tmp_path, files), "--format", "json", code=1)
    assert json.loads(result.stdout)["loads_v4"] is False


def test_an_example_shows_the_tokenizer_s_own_frame():
    def ending_with(token):
        return {name: json.loads(json.dumps(held).replace("</s>", token)) for name, held in fast.items()}

    fast = without(edited(METASPACE_ALONE, CONFIG, eos_token="</s>"), SPIECE)
    ends = ["[END]", "[STOP]"]
    for end, result in zip(ends, all_checked(list(map(ending_with, ends))), strict=True):
        assert f" {end}] under 4.57" in changes_in(result)["STEPS_REBUILT"]["message"]


def test_a_crawl_reads_the_vocabulary_only_where_the_steps_leave_the_answer_open(serve, store):
    def large(stem, **parts):
        return edited(without(t5(vocabulary=words(4000, stem)), SPIECE), JSON, **parts)

    repos = {
        "o/same": large("a"),
        "o/spaces": large("b", pre_tokenizer=METASPACE),
        "o/unknown-id": with_model(large("c"), unk_id=0),
    }
    hub = serve(*(FakeRepo(name, files) for name, files in repos.items()))
    crawl(hub, store)
    assert rows(store, "SELECT repo_id, ids_change, ids_change_basis FROM tokenizers ORDER BY ALL") == [
        ("o/same", "none", "predicted"),
        ("o/spaces", "edge cases", "predicted"),
        ("o/unknown-id", "ordinary text", "predicted"),
    ]
    sent = Counter()
    for seen in hub.file_requests:
        sent[next((name for name in repos if name in seen.path), None)] += seen.size
    assert [name for name, repo in hub.repos.items() if sent[name] >= repo.files[JSON].size] == [
        "o/unknown-id"
    ]


def test_the_questions_count_changes_and_pipelines(serve, store):
    chatting = edited(METASPACE_ALONE, CONFIG, chat_template="{{ messages }}")
    split = {"type": "Split", "pattern": {"Regex": r"\d"}, "behavior": "Isolated", "invert": False}
    folders = [T5, METASPACE_ALONE, chatting, generic(T5, pre_tokenizer=split), without(T5, JSON, SPIECE)]
    crawl(serve(*(FakeRepo(f"o/{number}", files) for number, files in enumerate(folders))), store)
    census = tokcensus.open(store)
    wanted = {
        "silent_changes": {"edge cases": 2, "none": 2},
        "tokenizer_models": {"Unigram": 4},
        "normalizers": {"none": 4},
        "pre_tokenizers": {
            "Metaspace(always)": 2,
            "WhitespaceSplit + Metaspace(always)": 1,
            r"Split(Regex '\d')": 1,
        },
        "split_regexes": {r"\d": 1},
        "post_processors": {"TemplateProcessing($A </s>)": 4},
        "decoders": {"Metaspace(always)": 4},
        "chat_templates": {git_blob_id(b"{{ messages }}")[:12]: 1},
    }
    assert {name: dict(census.query(name).select("answer", "repos").rows()) for name in wanted} == wanted
