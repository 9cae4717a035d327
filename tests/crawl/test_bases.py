"""Declared and stock bases, what is custom against them, and where each trait came from."""

import pytest

import tokcensus
from tests.helpers import (
    CONFIG,
    LFS_POINTER,
    MODEL,
    call_cli,
    call_json,
    crawl,
    crawl_paths,
    edited,
    rows,
    write_folder,
)
from tests.hub_server import FakeHub, FakeRepo
from tests.report.test_privacy import all_text
from tokcensus.demo.builders import donut, pairs, t5, token_object, words
from tokcensus.store.layout import Store
from tokcensus.store.prune import prune

ADAPTER = "adapter_config.json"
ROOT = t5(count=48)
TAGGED = t5(count=48, added=["<hl>"])
MORE_TAGS = t5(count=48, added=["<hl>", "<sep>", "aspirin"])


def outside(name, files, **options):
    """No listing by tag finds it."""
    return FakeRepo(name, files, tags=(), **options)


def under(folder, files):
    return {f"{folder}/{name}": value for name, value in files.items()}


def with_piece_as_token(files):
    return edited(
        files,
        CONFIG,
        added_tokens_decoder=files[CONFIG]["added_tokens_decoder"] | {"4": token_object("a", False)},
    )


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    repos = [
        outside("x/root", ROOT),
        outside("x/tagged", TAGGED, base_model="x/root"),
        outside("x/gated", TAGGED, gated=True),
        outside("x/private", TAGGED, private=True),
        outside("x/down", TAGGED),
        outside("x/damaged", TAGGED | {CONFIG: LFS_POINTER}),
        outside("x/weights", {MODEL: ROOT[MODEL]}),
        outside("x/never", ROOT),
        outside(
            "x/pipeline", under("tokenizer", t5(vocabulary=words(stem="c"))) | under("tokenizer_2", TAGGED)
        ),
        outside("x/donut", donut()),
        outside("savedata/two-checkpoints_", under("a", t5(count=48, added=["<q>"])) | under("b", TAGGED)),
        FakeRepo("o/nearest", TAGGED, base_model="savedata/two-checkpoints_"),
        FakeRepo("o/card", edited(MORE_TAGS, MODEL, _name_or_path="x/never"), base_model="x/tagged"),
        FakeRepo("o/adapter", TAGGED | {ADAPTER: {"base_model_name_or_path": "O/Card"}}),
        FakeRepo(
            "o/config",
            edited(with_piece_as_token(t5(count=48, extra_ids=0)), MODEL, _name_or_path="x/old-name"),
        ),
        FakeRepo("o/second", edited(TAGGED, MODEL, _name_or_path="x/root"), base_model="x/weights"),
        FakeRepo("o/itself", edited(TAGGED, MODEL, _name_or_path="o/itself")),
        FakeRepo("o/path", edited(TAGGED, MODEL, _name_or_path="/home/alice/run")),
        FakeRepo("o/part", TAGGED, base_model="x/pipeline"),
        FakeRepo("o/other-family", TAGGED, base_model="x/donut"),
        FakeRepo("o/hen", TAGGED, base_model="o/egg"),
        FakeRepo("o/egg", TAGGED, base_model="o/hen"),
        FakeRepo("o/chick", MORE_TAGS, base_model="o/hen"),
        *(
            FakeRepo(f"o/{name}", TAGGED, base_model=f"x/{name}")
            for name in ("missing", "gated", "private", "down", "damaged")
        ),
    ]
    store = tmp_path_factory.mktemp("bases")
    with (
        FakeHub(repos, approves_gated=True, renamed={"x/old-name": "x/root"}) as hub,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr("tokcensus.hub.client._jittered", lambda first_delay, tries: 0.002)
        hub.fault = lambda kind, request: 500 if "x/down" in request.path else None
        manifest = crawl(hub, store, token=hub.token)
    return tokcensus.open(store), manifest, hub


def test_each_declared_base_is_found_or_unknown(crawled):
    census, manifest, _ = crawled
    found = census.sql(
        "SELECT repo_id, base_repo_id || '/' || base_subfolder, unread_base FROM lineage"
    ).rows()
    assert {repo_id: tuple(rest) for repo_id, *rest in found} == {
        "o/card": ("x/tagged/", None),
        "o/adapter": ("o/card/", None),
        "o/config": ("x/root/", None),
        "o/second": ("x/root/", "x/weights"),
        "o/itself": (None, None),
        "o/path": (None, None),
        "o/part": ("x/pipeline/tokenizer_2", None),
        "o/nearest": ("savedata/two-checkpoints_/b", None),
        "o/other-family": (None, None),
        "o/hen": (None, "o/egg"),
        "o/egg": (None, "o/hen"),
        "o/chick": ("o/hen/", None),
    } | {f"o/{name}": (None, f"x/{name}") for name in ("missing", "gated", "private", "down", "damaged")}
    assert manifest.is_complete
    assert manifest.caveats == ("Declared bases that could not be fetched this time, and so are unknown: 1.",)


def test_a_base_outside_the_crawl_is_in_no_count_and_costs_no_needless_request(crawled):
    census, manifest, hub = crawled
    assert manifest.repo_count == census.repos.height == census.query("extra_ids")["repo_total"][0] == 17
    asked = [seen.path for seen in hub.requests("info")]
    assert [path for path in asked if "never" in path or "/o/" in path.lower() or "alice" in path] == []
    assert asked.count("/api/models/x/tagged?blobs=true") == 1
    assert [seen.path for seen in hub.file_requests if seen.path.startswith(("/x/gated", "/x/private"))] == []


def test_a_token_is_custom_if_the_base_lacks_it(crawled):
    tokens = crawled[0].tokens
    assert tokens.filter(is_custom=True).select("repo_id", "token").rows() == [
        *(("o/card", "<sep>"), ("o/card", "aspirin"), ("o/chick", "<sep>"), ("o/chick", "aspirin")),
        ("o/second", "<hl>"),
    ]
    assert tokens.filter(repo_id="o/config", token="a")["is_custom"].to_list() == [False]
    assert set(tokens.filter(repo_id="o/missing")["is_custom"]) == {None}
    assert set(tokens.filter(is_custom=False)["purpose"]) == {None}


@pytest.mark.parametrize(
    ("repo_id", "trait", "value", "origin", "introduced_by"),
    [
        ("o/adapter", "sentinel count", "48", "inherited", "x/root"),
        ("o/adapter", "sentinel order", "reversed", "inherited", "x/root"),
        ("o/adapter", "tag", "<hl>", "inherited", "x/tagged"),
        ("o/card", "tag", "<sep>", "introduced", "o/card"),
        ("o/config", "extra_ids", "0", "introduced", "o/config"),
        ("o/second", "tag", "<hl>", "unknown", None),  # the base that could not be read may have had it
        ("o/hen", "extra_ids", "48", "unknown", None),
        ("o/chick", "tag", "<hl>", "inherited", "o/hen"),
    ],
)
def test_a_trait_is_traced_to_the_repo_that_introduced_it(
    crawled, repo_id, trait, value, origin, introduced_by
):
    found = crawled[0].sql("origins").filter(repo_id=repo_id, trait=trait, value=value)
    assert found.select("origin", "introduced_by").rows() == [(origin, introduced_by)]


def test_an_oddity_with_one_source_is_the_title(crawled):
    assert (
        crawled[0].plot("trait_origins", size=8).texts[0].get_text()
        == "48 sentinels inherited from x/root: 4 repos"
    )


def test_a_fault_of_a_fetched_base_is_inherited_and_neither_an_outage_nor_a_prune_loses_it(serve, store):
    faulty = t5(extra_ids=99)
    hub = serve(
        outside("x/base", faulty),
        FakeRepo("o/m", edited(faulty, CONFIG, add_special_tokens=1), base_model="x/base"),
    )
    crawl(hub, store)
    hub.log.clear()
    crawl(hub, store)
    assert hub.file_requests == []
    hub.fault = lambda kind, request: 500 if "x/base" in request.path else None
    assert crawl(hub, store).caveats == ()
    prune(Store(store), 1)
    origins = dict(rows(store, "SELECT code, origin FROM findings WHERE severity = 'error'"))
    assert origins == {"COUNT_MISMATCH": "inherited", "RESERVED_KEY": "introduced"}


def test_a_local_folder_may_name_its_neighbour_and_has_no_owner(store, tmp_path):
    write_folder(tmp_path / "in/team/base", ROOT)
    write_folder(tmp_path / "in/tuned", TAGGED | {ADAPTER: {"base_model_name_or_path": "../team/base/"}})
    crawl_paths(store, tmp_path / "in")
    assert rows(store, "SELECT repo_id, token FROM tokens WHERE is_custom") == [("tuned", "<hl>")]
    assert rows(store, "SELECT repos, owners, owner_total FROM extra_ids") == [(2, None, None)]
    assert rows(store, "SELECT owner FROM repos UNION SELECT owner FROM tokenizers") == [(None,)]


def test_an_export_says_nothing_of_a_private_base(serve, store, tmp_path):
    tags = pairs("total")
    hub = serve(
        FakeRepo(
            "o/secret", donut([*tags, *pairs("classified")]), private=True, base_model="x/only-for-secret"
        ),
        outside("x/only-for-secret", donut(tags)),
        FakeRepo("o/child", donut(tags), base_model="o/secret"),
        FakeRepo("o/grandchild", donut([*tags, "<s_new>"]), base_model="o/child"),
    )
    crawl(hub, store, token=hub.token, authors=("o",), families=("all",), sees_private=True)
    traced = "SELECT repo_id, introduced_by FROM origins WHERE value = '<s_total>' AND repo_id LIKE '%child'"
    traced += " ORDER BY 1"
    assert rows(store, traced) == [("o/child", "x/only-for-secret"), ("o/grandchild", "x/only-for-secret")]
    call_cli("export", tmp_path / "out", "--store", store)
    assert [word for word in ("secret", "classified") if word in all_text(tmp_path / "out")] == []
    assert rows(tmp_path / "out", traced) == [("o/child", None), ("o/grandchild", "o/child")]
    assert rows(tmp_path / "out", "SELECT token FROM tokens WHERE is_custom") == [("<s_new>",)]


def test_the_stock_list_is_refreshed_and_gives_bases(serve, store, tmp_path, monkeypatch):
    (listed := tmp_path / "stock.jsonl").write_text(
        '{"repo_id": "x/plain", "also_in": ["x/same", "x/differs", "x/absent"]}\n{"repo_id": "x/gone"}\n'
        '{"repo_id": "x/unread"}\n'
    )
    monkeypatch.setattr("tokcensus.stock.entries.list_path", lambda: listed)
    own_words = t5(vocabulary=words(stem="u"))
    hub = serve(outside("x/plain", ROOT), outside("x/same", ROOT), outside("x/differs", TAGGED))
    call_cli("stock", "--refresh", "x/marked", "--copy", write_folder(tmp_path / "a-copy", TAGGED))
    assert "x/gone stays as it was" in call_cli("stock", "--refresh", hub=hub, code=1).stderr
    assert {row["repo_id"]: row["read_from"] for row in call_json("stock")} == {
        "x/plain": f"its own repo at {hub.repos['x/plain'].sha[:7]}",
        "x/gone": "not read yet",
        "x/unread": "not read yet",
        "x/marked": "a copy: a-copy",
    }
    assert '"also_in":["x/same","x/absent"]' in listed.read_text()

    hub.add(
        FakeRepo("o/plain", ROOT),
        FakeRepo("o/marked", MORE_TAGS),
        FakeRepo("o/gap", MORE_TAGS, base_model="x/missing"),
        FakeRepo("o/other-name", t5(count=48, added=["<q>"]), base_model="x/absent"),
        FakeRepo("o/own-words", t5(vocabulary=words(stem="z"))),
        FakeRepo("x/unread", own_words),
        FakeRepo("o/of-unread", own_words),
    )
    crawl(hub, store)
    assert rows(store, "SELECT repo_id, base_repo_id, basis FROM lineage ORDER BY 1") == [
        ("o/gap", "x/marked", "stock tokenizer"),
        ("o/marked", "x/marked", "stock tokenizer"),
        ("o/of-unread", "x/unread", "stock tokenizer"),
        ("o/other-name", "x/plain", "stock tokenizer"),
        ("o/own-words", None, "unknown"),
        ("o/plain", "x/plain", "stock tokenizer"),
        ("x/unread", None, "is a stock tokenizer"),
    ]
    new_tags = "SELECT repo_id, origin FROM origins WHERE trait = 'tag' AND value != '<hl>' ORDER BY 1"
    assert rows(store, new_tags) == [
        ("o/gap", "unknown"),
        ("o/marked", "introduced"),
        ("o/other-name", "introduced"),
    ]
    assert rows(store, "SELECT DISTINCT is_custom FROM tokens WHERE repo_id = 'x/unread'") == [(False,)]
