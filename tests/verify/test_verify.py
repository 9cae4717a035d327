"""These install the real transformers, so they need a package index."""

import json

from tests.helpers import JSON, cli_json, crawl, crawl_paths, rows, run_cli, write_folder
from tests.hub_server import FakeRepo
from tests.queries.rule_cases import CASES
from tokcensus.demo.builders import pairs, t5, words

VERSIONS = ("--transformers", "4.57.6", "5.27.1")


def test_verify_fetches_full_files_loads_each_variant_once_and_caches(serve, store):
    large = t5(vocabulary=words(3000), added=pairs("a"))
    repos = {
        "o/large": large,
        "o/copy": large,
        "o/new": t5("new"),
        "o/dropped": CASES["TOKENS_ONLY_IN_JSON"][0],
    }
    hub = serve(*(FakeRepo(name, files, downloads=10) for name, files in repos.items()))
    crawl(hub, store)
    result = cli_json("verify", *VERSIONS, "--store", store, hub=hub)
    assert (result["loads_run"], result["mispredictions"], result["undecided"]) == (6, [], [])
    assert [version["failing_download_share"] for version in result["versions"]] == [0.25, 0]
    differences = {row["repo_id"]: row["differs_in"] for row in result["differences"]}
    assert (differences["o/new"], "tag ids" in differences["o/dropped"]) == (["outcome"], True)
    assert hub.repos["o/large"].files[JSON].size in [seen.size for seen in hub.file_requests]

    for sentinels, tags in rows(
        store, "SELECT sentinel_ids, tag_ids FROM verified WHERE repo_id = 'o/large'"
    ):
        assert (json.loads(sentinels)["<extra_id_0>"], json.loads(tags)) == (
            3102,
            {"<s_a>": 3103, "</s_a>": 3104},
        )
    assert rows(store, "SELECT repo_id FROM tokenizers WHERE NOT verified_v4 AND verified_v5") == [("o/new",)]
    assert "Ran 0 loads" in run_cli("verify", *VERSIONS, "--store", store).stdout


def test_the_library_agrees_with_every_rule_case(tmp_path, store):
    for code, (faulty, near_miss, _) in CASES.items():
        write_folder(tmp_path / "in" / code / "fires", faulty)
        write_folder(tmp_path / "in" / code / "misses", near_miss)
    crawl_paths(store, tmp_path / "in")
    result = cli_json("verify", *VERSIONS, "--store", store)
    assert (result["mispredictions"], result["undecided"]) == ([], [])
    assert all(version["predicted_right"] > len(CASES) for version in result["versions"])


def test_an_unknown_version_is_named(demo_store):
    error = run_cli("verify", "--transformers", "4.99.9", "--store", demo_store, code=2).stderr
    assert "cannot install transformers 4.99.9" in error
