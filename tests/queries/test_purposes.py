"""What custom tokens are for, and the families of Donut schemas."""

import pytest

import tokcensus
from tests.helpers import crawl
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.demo.builders import donut, pairs, t5

SERIES = [f"<{name}_{number}>" for name in ("loc", "code", "audio", "user") for number in range(12)]
RECORD = pairs("amount", "year", "title", "payee", "line_item", prefix="")
# By repo: its builder, its task, and the tokens of each purpose.
CASES = {
    "donut": (
        donut,
        None,
        {
            "document field": pairs("total", "system") + pairs("date", prefix=""),
            "task prompt": ["<s_cord>"],
            "class label": ["<letter/>"],
        },
    ),
    "marks": (
        t5,
        None,
        {
            "span or entity mark": [*pairs("PER", prefix=""), "[E1]", "[START_REF]", "<extra_id_100>"],
            "separator or highlight": ["<hl>", "<sep>", "<context>", "[EOS]"],
            "task prompt": ["<summarize>"],
            "class label": ["<positive>"],
            "language code": ["<2de>", "deu_Latn", "__fr__", ">>ita<<"],
            "code and white space": ["\n", "    ", "{", "<INDENT>", r"\frac"],
            "position or codebook": SERIES,
            "domain word": ["aspirin", "合計", "COVID-19"],
            "filler": ["<unused0>", "[PAD]", "<reserved_7>"],
            "unknown": ["<zorp>", "<fr>"],
        },
    ),
    "chat": (
        t5,
        None,
        {"chat or tool role": ["<|im_start|>", "[INST]", *pairs("tool_call", prefix=""), "<zorp>"]},
    ),
    "record": (t5, None, {"document field": RECORD}),
    "translator": (
        t5,
        "translation",
        {"language code": ["<fr>"], "separator or highlight": ["<sep>"], "unknown": ["<BT>"]},
    ),
    "languages": (t5, None, {"language code": ["<en>", "<de>"]}),
    "tweets": (t5, None, {"span or entity mark": ["<user>", "<url>", "<hashtag>"]}),
    "classifier": (t5, "text-classification", {"class label": ["<zorp>"]}),
    "tagger": (t5, "token-classification", {"span or entity mark": ["<zorp>", *RECORD]}),
}
SROIE = ("company", "date", "address", "total")
SCHEMAS = {
    "sroie": SROIE,
    "sroie-respelled": ("Company", "DATE", "address", "total", "tax"),
    "two-of-four": ("address", "company"),
    "docvqa": ("question", "answer"),
    "first": tuple("abcde"),
    "first-again": tuple("abcde"),
    "near": tuple("abcdf"),
    "near-the-near": tuple("abcfg"),
}


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    repos = [FakeRepo(f"base/{build.__name__}", build(), tags=()) for build in (t5, donut)]
    for name, (build, task, wanted) in CASES.items():
        files = build(added=[token for tokens in wanted.values() for token in tokens])
        repos.append(
            FakeRepo(f"o/{name}", files, tags=("t5", task or "pytorch"), base_model=f"base/{build.__name__}")
        )
    repos += [FakeRepo(f"schema/{name}", donut(pairs(*fields))) for name, fields in SCHEMAS.items()]
    store = tmp_path_factory.mktemp("purposes")
    with FakeHub(repos) as hub:
        crawl(hub, store)
    return tokcensus.open(store)


@pytest.mark.parametrize("name", CASES)
def test_a_purpose_goes_by_shape_neighbours_and_task(census, name):
    found = census.sql("SELECT token, purpose FROM tokens WHERE repo_id = ? AND is_custom", [f"o/{name}"])
    assert dict(found.rows()) == {
        token: purpose for purpose, tokens in CASES[name][2].items() for token in tokens
    }


def test_near_identical_schemas_are_one_family_and_no_chain_joins_unlike_ones(census):
    found = census.sql("SELECT repo_id, schema_family FROM tokenizers WHERE repo_id LIKE 'schema/%'").rows()
    assert {name.removeprefix("schema/"): family.partition(" [")[0] for name, family in found} == {
        "sroie": "SROIE",
        "sroie-respelled": "SROIE",
        "two-of-four": "address, company",
        "docvqa": "DocVQA",
        **dict.fromkeys(("first", "first-again", "near"), "a, b, c, d, e"),
        "near-the-near": "a, b, c, f, g",
    }
