import json

import pytest

from tests.helpers import (
    CONFIG,
    JSON,
    MODEL,
    SPIECE,
    crawl,
    crawl_paths,
    crawled,
    rows,
    run_cli,
    statuses,
    without,
    write_folder,
)
from tests.hub_server import Content, FakeRepo
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import encode, sentinels, t5, words

LARGE = words(8000)
FACTS = """SELECT sentinel_count, sentinel_order, sentinel_0_id, added_token_count, loads_v4, loads_v5
FROM tokenizers"""


def served(hub, name):
    return sum(seen.size for seen in hub.file_requests if name in seen.path)


def model_first(files):
    return files | {JSON: {"model": files[JSON]["model"]} | files[JSON]}


@pytest.mark.slow
def test_the_hub_and_a_mirror_give_the_facts_that_the_whole_files_give(serve, tmp_path):
    folders = {
        "o/many-tokens": t5("new", vocabulary=LARGE, added=[f"<t{n}>" for n in range(3000)]),
        "o/model-first": model_first(t5("new", vocabulary=LARGE)),
        "o/pieces": t5("old", vocabulary=LARGE, count=0, block=[f"▁{s}" for s in sentinels(100)][::-1]),
        "o/sentinels-mid-file": without(t5("old", vocabulary=[*sentinels(100), *LARGE], count=0), SPIECE),
        "o/slow": t5("old", vocabulary=LARGE, slow=True),
        "o/cut-short": t5(vocabulary=LARGE) | {JSON: encode(t5(vocabulary=LARGE))[JSON][:-900]},
        "o/empty": t5() | {JSON: b""},
    }
    repos = [FakeRepo(name, files) for name, files in folders.items()]
    for name, files in folders.items():
        write_folder(tmp_path / "in" / name, files)
    crawl_paths(tmp_path / "disk", tmp_path / "in")
    crawl(serve(*repos), tmp_path / "hub")
    crawl(serve(*repos, is_plain=True, ignores_range=True), tmp_path / "mirror")

    by_repo = FACTS.replace("SELECT", "SELECT repo_id,") + " ORDER BY repo_id"
    whole = rows(tmp_path / "disk", by_repo)
    assert len(whole) == len(folders)
    assert rows(tmp_path / "hub", by_repo) == whole
    assert rows(tmp_path / "mirror", by_repo) == whole


@pytest.mark.parametrize("use_trees", [True, False])
def test_a_body_is_fetched_once_however_many_repos_hold_it(serve, store, use_trees):
    hub = serve(*(FakeRepo(f"o/m{n}", t5("old", slow=True)) for n in range(20)), latency=0.01)
    crawl(hub, store, options=CrawlOptions(use_trees=use_trees))
    assert len(hub.requests("cache")) == 4
    assert len(hub.requests("resolve")) == (4 if use_trees else 80)
    assert [seen for seen in hub.log if seen.status == 404] == []


@pytest.mark.parametrize("options", [{}, {"is_direct": True}])
def test_content_that_does_not_match_its_hash_is_never_stored(serve, store, options):
    hub = serve(FakeRepo("o/m", t5()), **options)
    hub.fault = lambda kind, request: "garbage" if request.path.endswith(CONFIG) else None
    crawl(hub, store, options=CrawlOptions(use_trees=False))
    assert [(repo.status, repo.reason) for repo in crawled(store).values()] == [
        ("failed", f"{CONFIG}: the content did not match its hash, after 7 tries")
    ]


def test_the_token_goes_to_the_hub_alone_and_is_never_stored(serve, store, capfd):
    files = t5("old", slow=True)
    other = serve()
    repos = [FakeRepo(f"o/m{n}", files | {SPIECE: Content(files[SPIECE], is_lfs=True)}) for n in range(3)]
    hub = serve(*repos, page_size=2, link_origin=other.url)
    assert crawl(hub, store, token=hub.token).repo_count == 3
    assert {(seen.kind == "cdn", seen.authorization) for seen in hub.log} == {
        (True, None),
        (False, f"Bearer {hub.token}"),
    }
    assert hub.requests("cdn")[0].path.endswith("Signature=a%2Fb~c")
    assert other.log == []
    assert all(seen.user_agent.startswith("tokcensus/") for seen in hub.log)
    assert hub.token not in "".join(capfd.readouterr())
    assert not any(hub.token.encode() in path.read_bytes() for path in store.rglob("*") if path.is_file())


@pytest.mark.parametrize("use_trees", [True, False])
def test_a_file_over_the_limit_is_refused_unread(serve, store, use_trees):
    huge = Content(*[b" " * 2**20] * 100)
    hub = serve(FakeRepo("o/huge", t5() | {JSON: huge}), FakeRepo("o/fine", t5()))
    assert crawl(hub, store, options=CrawlOptions(use_trees=use_trees)).is_complete
    assert served(hub, JSON) < 2**20
    assert rows(store, "SELECT repo_id, code FROM findings") == [("o/huge", "OVER_LIMIT")]
    assert (
        "over the limit of 96 MiB" in rows(store, "SELECT reason FROM repos WHERE repo_id = 'o/huge'")[0][0]
    )


def test_damage_that_can_be_read_past_still_counts_against_a_hub_repo(serve, store):
    crawl(serve(FakeRepo("o/m", t5() | {MODEL: json.dumps(t5()[MODEL]).encode("utf-8-sig")})), store)
    assert rows(store, "SELECT finding_codes, loads_v4, loads_v5 FROM tokenizers") == [
        (["UNREADABLE"], True, False)
    ]


@pytest.mark.slow
def test_the_proxy_variables_are_honoured(serve, store):
    hub, proxy = serve(), serve(FakeRepo("o/m", t5()), is_direct=True)
    names = {"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}
    run_cli("crawl", "--store", store, "--repo", "o/m", hub=hub, **names)
    assert (hub.log, statuses(store)) == ([], {"o/m": "ok"})
