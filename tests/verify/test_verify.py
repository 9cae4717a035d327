"""These install the real transformers, so they need a package index."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.helpers import cli_environment, cli_json, crawl, crawl_paths, rows, run_cli, write_folder
from tests.hub_server import FakeRepo
from tests.profiles.outcome_cases import OUTCOMES
from tests.queries.rule_cases import CASES, byte_pairs
from tokcensus.builds.environments import prepare
from tokcensus.demo.builders import donut, pairs, t5, words
from tokcensus.profiles.profile import profiles

VERSIONS = ("--transformers", "4.57.6", "5.27.1")


def test_verify_loads_each_variant_once_and_caches(run, serve, store):
    large = t5(vocabulary=words(3000), added=pairs("a"))
    repos = {
        "o/large": large,
        "o/copy": large,
        "o/new": t5("new"),
        "o/dropped": CASES["TOKENS_ONLY_IN_JSON"][0],
    }
    hub = serve(*(FakeRepo(name, files, downloads=10) for name, files in repos.items()))
    crawl(hub, store)
    unverified = ("--where", "verified_v5 IS NULL")  # true of none of them by the end
    result = json.loads(run("verify", *VERSIONS, *unverified, "--store", store, "--format", "json", hub=hub))
    assert (result["loads_run"], result["unchecked"]) == (6, 0)
    assert [version["failing_download_share"] for version in result["versions"]] == [0.25, 0]
    found = {row["repo_id"]: (row["verdict"], row["ids_change"]) for row in result["tokenizers"]}
    assert (found["o/new"], found["o/dropped"]) == (("fixed", None), ("changed", "edge cases"))
    for sentinels, tags in rows(
        store, "SELECT sentinel_ids, tag_ids FROM verified WHERE repo_id = 'o/large'"
    ):
        assert (json.loads(sentinels)["<extra_id_0>"], json.loads(tags)) == (
            3102,
            {"<s_a>": 3103, "</s_a>": 3104},
        )
    assert rows(store, "SELECT repo_id FROM tokenizers WHERE NOT verified_v4 AND verified_v5") == [("o/new",)]
    assert "Ran 0 loads" in run("verify", *VERSIONS, "--store", store)


def saved_by_real_releases(scratch, out):
    """Gives the ids of each tokenizer as it was saved, by the name of its folder."""
    sources = {"t5": t5(slow=True), "donut": donut(), "bert": OUTCOMES["bert"][0], "qwen2": byte_pairs()}
    for name, files in sources.items():
        write_folder(scratch / name, files)
    for profile in profiles():
        script = Path(__file__).with_name("save_pretrained.py")
        command = [prepare(profile.version).python, "-I", script, scratch, out / profile.release]
        subprocess.run(command, env=cli_environment(), check=True, capture_output=True)
    return {
        path.parent.relative_to(out.parent).as_posix(): json.loads(path.read_text())
        for path in out.glob("*/*/ids.log")
    }


@pytest.mark.slow
def test_real_releases_agree_with_every_case_and_with_their_own_saves(tmp_path, store):
    for code, (faulty, near_miss, _) in CASES.items():
        write_folder(tmp_path / "in" / code / "fires", faulty)
        write_folder(tmp_path / "in" / code / "misses", near_miss)
    for name, (files, _) in OUTCOMES.items():
        write_folder(tmp_path / "in" / name, files)
    saved_ids = saved_by_real_releases(tmp_path / "sources", tmp_path / "in/saved")
    crawl_paths(store, tmp_path / "in")

    tokens = rows(store, "SELECT repo_id, token, token_id FROM tokens WHERE repo_id LIKE 'saved/%'")
    assert [row for row in tokens if saved_ids[row[0]][row[1]] != row[2]] == []
    assert len([row for row in tokens if row[1] == "plain"]) == 4 * len(profiles())

    outcomes = "SELECT repo_id, release, outcome FROM outcomes SEMI JOIN tokenizers USING (repo_id) WHERE "
    predicted = rows(store, outcomes + "outcome IS NOT NULL")
    result = cli_json(
        "verify", "--transformers", *(profile.version for profile in profiles()), "--store", store
    )
    # A load says nothing of a folder that has a Git LFS pointer in place of its vocabulary.
    undecided = {row["repo_id"] for row in result["tokenizers"] if "LFS pointer" in (row["cause"] or "")}
    overruled = {row[0] for row in set(predicted) - set(rows(store, outcomes + "basis = 'verified'"))}
    # Only a load tells a tiny vocabulary of its own from a stub.
    assert overruled == undecided | {"STUB_VOCABULARY/misses"}
    assert "UNREADABLE/fires" in undecided
    assert len(predicted) > 2 * len(CASES) * len(profiles())


def test_an_unknown_version_is_named(demo_store):
    error = run_cli("verify", "--transformers", "4.99.9", "--store", demo_store, code=2).stderr
    assert ("cannot install transformers 4.99.9" in error, error.count("\n")) == (True, 1)
