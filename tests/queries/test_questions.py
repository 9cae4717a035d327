import re

import pytest

import tokcensus
from tests.comparison.change_cases import METASPACE_ALONE
from tests.comparison.change_cases import T5 as SOUND_T5
from tests.helpers import CONFIG, JSON, LFS_POINTER, ON_LOADS, SPIECE, crawl, edited, without
from tests.hub_server import FakeHub, FakeRepo
from tests.queries.pipelines import generic
from tokcensus.demo.builders import donut, pairs, sentinels, t5
from tokcensus.files.records import git_blob_id
from tokcensus.query.catalog import questions


def under(folder, files):
    return {f"{folder}/{name}": value for name, value in files.items()}


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    checkpoints = under("checkpoint-1", t5(count=7)) | under("checkpoint-2", t5(count=7))
    repos = [
        FakeRepo("a/base", t5(extra_ids=99), downloads=700, created_at="2022-03-02T00:00:00.000Z"),
        FakeRepo("a/copy", t5(extra_ids=99) | checkpoints, downloads=100),
        FakeRepo("b/twice", under("one", t5(legacy=True)) | under("two", t5(legacy=False)), downloads=150),
        FakeRepo(
            "c/child",
            t5(block=sentinels(100), extra_ids=99, add_special_tokens=1),
            downloads=50,
            base_model="a/copy",
        ),
        FakeRepo("d/donut", donut(pairs("total", "date", closer_first=True)), tags=("donut",), downloads=9),
        FakeRepo(
            "d/trocr", {CONFIG: {"tokenizer_class": "RobertaTokenizer"}}, tags=("vision-encoder-decoder",)
        ),
        FakeRepo("e/empty", {"README.md": b""}),
        FakeRepo("e/gated", t5(), gated=True),
        FakeRepo("e/pointers", {CONFIG: LFS_POINTER}),
    ]
    store = tmp_path_factory.mktemp("store")
    with FakeHub(repos) as hub:
        crawl(hub, store)
    return tokcensus.open(store)


@pytest.fixture(scope="module")
def demo(demo_store):
    return tokcensus.open(demo_store)


def repos_by_answer(census, name):
    return dict(census.query(name).select("answer", "repos").rows())


def test_shares_count_each_repo_once_and_leave_out_checkpoints(census):
    weights = ("repo", "tokenizer", "owner", "download")
    columns = [column for weight in weights for column in (f"{weight}s", f"{weight}_total")]
    assert census.query("sentinel_order").select("answer", *columns, "example_repo_id").rows() == [
        ("reversed", 3, 4, 3, 4, 2, 3, 950, 1000, "a/base"),
        ("ascending", 1, 4, 1, 4, 1, 3, 50, 1000, "c/child"),
    ]
    assert census.tokenizers.filter(repo_id="a/copy")["is_counted"].to_list() == [True, False, False]


def test_the_funnel_adds_up(census):
    funnel = repos_by_answer(census, "coverage_funnel")
    assert funnel == {"parsed": 6, "no_tokenizer": 1, "gated": 1, "unreadable": 1}
    assert sum(funnel.values()) == census.repos.height


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("families", {"t5": 4, "donut": 1, "other": 2}),
        ("extra_ids", {"99": 3, "100": 1}),
        ("extra_ids_agreement", {"declares 99, has 100": 3, "equal": 1}),
        ("sentinel_list_order", {"ids reversed, list ascending": 3, "ids ascending, list ascending": 1}),
        ("tag_fields", {"(base unknown)": 1}),
        ("tag_styles", {"(base unknown)": 1}),
        ("tag_purposes", {}),
        ("purposes_without_base", {"document field": 1, "task prompt": 1, "separator or highlight": 1}),
        ("base_tokenizers", {"unknown": 4, "a/copy": 1}),
        ("release_failures", {"fails under 4.44": 3, "fails under 4.57": 3, "fails under 5.27": 1}),
        ("copies", {"a/base": 2, "b/twice/one": 1, "b/twice/two": 1, "c/child": 1, "d/donut": 1}),
        ("common_findings", {"COUNT_MISMATCH": 3, "EXTRA_IDS_DIFFER": 3, "RESERVED_KEY": 1}),
        (
            "finding_origins",
            {
                "COUNT_MISMATCH: no base": 2,
                "COUNT_MISMATCH: inherited": 1,
                "EXTRA_IDS_DIFFER: no base": 2,
                "EXTRA_IDS_DIFFER: inherited": 1,
                "RESERVED_KEY: introduced": 1,
            },
        ),
        # Both have 40 words. T5 adds 3 core tokens, and Donut 5 of them, <sep/> and 2 base prompts.
        ("id_layouts", {"t5: 143 ids, sentinels 43-142": 4, "donut: 52 ids, added 48-51": 1}),
        (
            "population_funnel",
            {"considered": 9, "with a tokenizer": 7, "of a surveyed family": 5, "T5": 4, "Donut": 1},
        ),
        ("concentration", {"top 1": 2, "top 2": 3, "top 5": 5}),
        ("field_pairs", {"date and total": 1}),
        ("upgrade_effects", {"unknown": 5}),
    ],
)
def test_answers(census, name, expected):
    assert repos_by_answer(census, name) == expected


def test_an_oddity_is_inherited_or_introduced(census):
    origins = census.sql("SELECT code, origin FROM findings WHERE repo_id = 'c/child' AND severity = 'error'")
    assert dict(origins.rows()) == {"COUNT_MISMATCH": "inherited", "RESERVED_KEY": "introduced"}
    lineage = census.sql(
        "SELECT base_repo_id, basis FROM lineage WHERE repo_id IN ('a/base', 'c/child') ORDER BY 2"
    )
    assert lineage.rows() == [("a/copy", "declared base model"), (None, "unknown")]


def test_the_interval_is_wilsons(census):
    low, high = census.sql("SELECT wilson(10, 100, -1), wilson(10, 100, 1)").row(0)
    assert (low, high) == pytest.approx((0.0552, 0.1744), abs=1e-4)


def test_traits_by_the_year_of_creation(census):
    assert census.query("creation_years").select("period", "answer", "repos", "repo_total").rows() == [
        ("2022", "a predicted failure on 4.57", 1, 1),
        ("2022", "a predicted failure on 5", 0, 1),
        ("2022", "extra_ids = 100", 0, 1),
        ("2022", "paired tags", 0, 1),
        ("2022", "reversed sentinels", 1, 1),
        ("2023", "a predicted failure on 4.57", 2, 4),
        ("2023", "a predicted failure on 5", 1, 4),
        ("2023", "custom tokens", 0, 1),
        ("2023", "extra_ids = 100", 1, 3),
        ("2023", "paired tags", 1, 4),
        ("2023", "reversed sentinels", 2, 3),
    ]


# The copies of each example in the demo's last crawl, from demo/examples.py.
T5, DONUT = 113, 21
RESAVED, MARKUP, AWKWARD, NAMES_ONLY = 2, 5, 3, 1
MT5, MT5_SLOW, BYT5 = 8, 2, 4
DONUT_BASE, RECEIPTS, INVOICES, QUESTIONS, CLASSES = 3, 8, 5, 3, 2
DONUT_SCHEMAS = {
    "count, menu, name, price, subtotal, tax, total": RECEIPTS,
    "client, due date, due_date, iban, invoice_date, invoice_no, seller, total": INVOICES,
    "answer, question": QUESTIONS,
    "class": CLASSES,
}
DEMO_ANSWERS = {
    "variants": {"t5": T5 - MT5 - MT5_SLOW - BYT5, "mt5": MT5 + MT5_SLOW, "byt5": BYT5, "donut": DONUT},
    "tag_purposes": {
        "document field": RECEIPTS + INVOICES + QUESTIONS,
        "task prompt": RECEIPTS + INVOICES,
        "span or entity mark": MARKUP + AWKWARD,
        "separator or highlight": MARKUP,
        "class label": QUESTIONS,
        "chat or tool role": AWKWARD,
    },
    "lone_markers": {"<hl>": MARKUP, "[/INST]": AWKWARD},
    "donut_schemas": DONUT_SCHEMAS | {"no fields": DONUT_BASE},
    "donut_prompts": {
        "<s_receipt>": RECEIPTS,
        "<s_invoice>": INVOICES,
        "no prompt": CLASSES,
        "unknown": DONUT_BASE + QUESTIONS,
    },
    # Only one example lacks the vocabulary, the ids and the model config that these need.
    "unchecked_rules": dict.fromkeys(ON_LOADS, T5 + DONUT)  # the demo makes no loads
    | dict.fromkeys(
        [
            *("ID_BEYOND_VOCAB", "ID_GAP", "ID_TAKEN", "SENTINELS_DOUBLED", "SENTINELS_SCRAMBLED"),
            *("ACCENTS_STRIPPED", "CASED_VOCABULARY_FOLDED", "SPACE_MARK_NOT_WRITTEN"),
            *("ADDED_TOKEN_CASE_FOLDED", "ADDED_TOKEN_READ_AS_BYTES", "ADDED_TOKEN_TAKES_SPACES"),
            "SPECIAL_TOKEN_MISNAMED",
        ],
        NAMES_ONLY,
    ),
    # Each crawl adds 7 saves by version 5 and an invoice model, and the last one loses 2 repos.
    "what_changed": {"new": 7 + 1, "edited": RESAVED, "removed": 2},
}


@pytest.mark.parametrize("name", DEMO_ANSWERS)
def test_answers_on_the_demo(demo, name):
    found = repos_by_answer(demo, name)
    without_ids = {re.sub(r" \[[0-9a-f]{8}\]$", "", answer): repos for answer, repos in found.items()}
    assert without_ids == DEMO_ANSWERS[name]


def test_the_demo_fills_every_other_question(demo):
    empty = [name for name in questions() if name not in DEMO_ANSWERS and demo.query(name).is_empty()]
    assert set(empty) == {"models_without_tokenizer", "upgrade_causes", "release_timeline", "regressions"}


def test_the_saved_pipeline_is_described(serve, store):
    chatting = edited(METASPACE_ALONE, CONFIG, chat_template="{{ messages }}")
    split = {"type": "Split", "pattern": {"Regex": r"\d"}, "behavior": "Isolated", "invert": False}
    folders = [SOUND_T5, chatting, generic(SOUND_T5, pre_tokenizer=split), without(SOUND_T5, JSON, SPIECE)]
    crawl(serve(*(FakeRepo(f"o/{number}", files) for number, files in enumerate(folders))), store)
    found = tokcensus.open(store).tokenizers

    wanted = {
        "tokenizer_model": ["Unigram"] * 3,
        "normalizer": ["none"] * 3,
        "pre_tokenizer": ["WhitespaceSplit + Metaspace(always)", "Metaspace(always)", r"Split(Regex '\d')"],
        "split_regexes": [[r"\d"]],
        "post_processor": ["TemplateProcessing($A </s>)"] * 3,
        "decoder": ["Metaspace(always)"] * 3,
        "chat_template_id": [git_blob_id(b"{{ messages }}")],
    }
    assert {name: list(filter(None, found[name].to_list())) for name in wanted} == wanted
