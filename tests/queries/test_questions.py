import pytest

import tokcensus
from tests.helpers import CONFIG, LFS_POINTER, crawl
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.analysis.catalog import questions
from tokcensus.demo.builders import donut, pairs, sentinels, t5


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
        ("sentinel_start", {"43": 4}),
        ("tag_counts", {"0": 4, "2 to 5": 1}),
        ("tag_fields", {"total": 1, "date": 1}),
        ("tag_styles", {"<s_x>": 1}),
        ("tag_numbering", {"closers first": 1}),
        ("tag_flags", {"not special, normalized": 1}),
        ("legacy", {"unset": 3, "true": 1, "false": 1}),
        ("model_max_length", {"512": 4, "unset": 1}),
        ("loads_v4", {"fails": 3, "loads": 2}),
        ("breakage_v4", {"COUNT_MISMATCH": 3, "RESERVED_KEY": 1}),
        ("base_tokenizers", {"as in a/base": 4, "as in d/donut": 1}),
    ],
)
def test_answers(census, name, expected):
    assert repos_by_answer(census, name) == expected


def test_a_share_of_breakage_is_out_of_all_surveyed_repos(census):
    assert census.query("breakage_v5").select("repos", "repo_total", "repo_share").rows() == [(1, 5, 0.2)]


def test_an_oddity_is_inherited_or_introduced(census):
    origins = census.sql("SELECT code, origin FROM findings WHERE repo_id = 'c/child' AND severity = 'error'")
    assert dict(origins.rows()) == {"COUNT_MISMATCH": "inherited", "RESERVED_KEY": "introduced"}
    lineage = census.sql(
        "SELECT base_repo_id, basis FROM lineage WHERE repo_id IN ('a/base', 'c/child') ORDER BY 2"
    )
    assert lineage.rows() == [("a/copy", "declared base model"), (None, "oldest of its vocabulary")]


def test_the_interval_is_wilsons(census):
    low, high = census.sql("SELECT wilson(10, 100, -1), wilson(10, 100, 1)").row(0)
    assert (low, high) == pytest.approx((0.0552, 0.1744), abs=1e-4)


def test_the_demo_fills_every_question(demo_store):
    demo = tokcensus.open(demo_store)
    assert [name for name in questions() if demo.query(name).is_empty()] == []
