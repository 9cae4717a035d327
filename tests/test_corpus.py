"""Real tokenizer folders and pasted files, with answers recorded from transformers."""

import csv
import re
import shutil
import tarfile
from collections import Counter, defaultdict
from itertools import chain
from statistics import mean

import pytest

import tokcensus
from tests.crawl.test_identity import all_facts
from tests.helpers import (
    LOAD_CODES,
    LOADS,
    ROOT,
    SHARED,
    call_cli,
    call_json,
    crawl,
    crawl_paths,
    made_once,
    needs_shared,
    rows,
)
from tests.hub_server import FakeHub, FakeRepo
from tests.verify.reference import expected_cells, held_against_reference
from tokcensus.crawl.hub_crawl import CrawlOptions

pytestmark = needs_shared
COLUMNS = (
    "family",
    "sentinel_count",
    "sentinel_order",
    "sentinel_0_id",
    "tag_pair_count",
    "loads_v4",
    "loads_v5",
)
# The reference names a rule that no longer exists, for a fault that this one reports.
REPLACED_CODES = {"V5_REBUILDS": "BYTE_FALLBACK_DROPPED"}


def table(path, key="folder"):
    with (SHARED / path).open() as file:
        return {row[key]: row for row in csv.DictReader(file, delimiter="\t")}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    def unpack(folder):
        for name in ("corpus", "behaviour"):
            with tarfile.open(SHARED / name / "folders.tar.xz") as archive:
                archive.extractall(folder, filter="data")
        shutil.rmtree(folder / "reports")

    return made_once(tmp_path_factory, "corpus", unpack), table("corpus/expected.tsv")


def as_repos(folder, names, prefix=""):
    return [
        FakeRepo(
            f"corpus/folder-{number}",
            {prefix + path.name: path.read_bytes() for path in (folder / name).iterdir()},
        )
        for number, name in enumerate(names)
    ]


def from_the_hub(folder, expected, store):
    with FakeHub(as_repos(folder, expected)) as hub:
        crawl(hub, store)
    return dict(zip(hub.repos, expected, strict=True))


@pytest.fixture(scope="module")
def whole(corpus, tmp_path_factory):
    """A census of every folder, and the folder that each repo holds. No declared base can be fetched."""
    folders = corpus[1] | table("behaviour/expected.tsv")
    store = made_once(tmp_path_factory, "whole", lambda path: from_the_hub(corpus[0], folders, path))
    return tokcensus.open(store), {f"corpus/folder-{number}": name for number, name in enumerate(folders)}


def test_stock_tokenizers_have_no_custom_token_and_most_folders_have_a_base(whole):
    census, names = whole
    found = census.sql("""
        SELECT repo_id, any_value(family), any_value(vocabulary_id), any_value(base_repo_id),
            bool_or(is_custom)
        FROM tokenizers JOIN lineage USING (repo_id) LEFT JOIN tokens USING (repo_id) GROUP BY ALL
    """).rows()
    real = {names[repo_id]: rest for repo_id, *rest in found if not names[repo_id].startswith("faults/")}
    stock = {
        "-t5-small$|flux-tokenizer_2": "google-t5/t5-small",
        "whisper": "openai/whisper-tiny",
        "Qwen-Image": "Qwen/Qwen2.5-7B-Instruct",
        "document_reader_transformer|donut_hr--processor$": "naver-clova-ix/donut-base",
        "auraflow": "EleutherAI/pile-t5-xl",
    }
    for pattern, base in stock.items():
        matching = (row for name, row in real.items() if re.search(pattern, name) and "rsc1102" not in name)
        assert {tuple(row[2:]) for row in matching} == {(base, False)}
    bases = [base for family, vocabulary, base, _ in real.values() if family != "other" and vocabulary]
    print(f"{sum(map(bool, bases))} of {len(bases)} have a base")
    assert sum(map(bool, bases)) >= 0.7 * len(bases)
    assert {"CORD", "SROIE", "DocVQA"} <= set(census.query("schema_families")["answer"])


def test_purposes_agree_with_the_labels(whole):
    """The labels are model-labelled. The rules were written before the part `held out` was seen."""
    census, names = whole
    with (ROOT / "tests/queries/purpose_labels.tsv").open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    results = defaultdict(lambda: defaultdict(list))
    for repo_id, token, is_custom, purpose in census.sql(
        "SELECT repo_id, token, is_custom, purpose FROM tokens WHERE purpose IS NOT NULL"
    ).rows():
        kind, _, name = names[repo_id].partition("/")
        if kind != "faults":
            fitting = (row for row in labels if name.startswith(row["folders"]))
            label = next(row for row in fitting if re.fullmatch(row["tokens"], token, re.DOTALL))
            results[label["part"], bool(is_custom)][name].append(
                (purpose == label["purpose"], purpose == "unknown")
            )
    shares = {}
    for part, folders in results.items():  # the table in docs/tags.md
        right, unknown = map(sum, zip(*chain(*folders.values()), strict=True))
        count, by_folder = (
            sum(map(len, folders.values())),
            mean(mean(r for r, _ in f) for f in folders.values()),
        )
        print(
            part,
            f"{len(folders)} folders, {right} of {count} right, {unknown} unknown, {by_folder:.1%} by folder",
        )
        shares[part] = min(right / count, by_folder)
    assert shares["held out", True] >= 0.85


def test_every_expectation_is_met(corpus, whole):
    expected, behaviour, (census, names) = corpus[1], table("behaviour/expected.tsv"), whole
    faulty = set(census.sql("SELECT repo_id FROM findings WHERE severity != 'info'")["repo_id"])
    assert census.tokenizers.height == len(names)
    misses = []
    for major, release in (("v4", "4.57"), ("v5", "5.27")):
        for repo_id, outcome in census.sql(
            "SELECT repo_id, outcome FROM outcomes WHERE release = ?", [release]
        ).rows():
            real = behaviour.get(names[repo_id], {}).get(f"outcome_{major}")
            if real not in (None, outcome or "?"):
                misses.append((names[repo_id], release, outcome))
    for row in census.tokenizers.iter_rows(named=True):
        if (wanted := expected.get(names[row["repo_id"]])) is None:
            continue
        cells = {column: "" if row[column] is None else str(row[column]).lower() for column in COLUMNS}
        misses += [
            (wanted["folder"], column, cell)
            for column, cell in cells.items()
            if wanted[column] not in ("?", cell)
        ]
        if REPLACED_CODES.get(wanted["finding"], wanted["finding"]) not in (
            "?",
            *row["finding_codes"],
            *([] if row["repo_id"] in faulty else ["clean"]),
        ):
            misses.append((wanted["folder"], "finding", row["finding_codes"]))
    assert misses == []


@pytest.mark.slow
def test_each_folder_gives_the_same_facts_over_http_as_from_disk(corpus, tmp_path, some_of):
    folder, chosen = corpus[0], some_of(corpus[1] | table("behaviour/expected.tsv"))
    for name in chosen:
        shutil.copytree(folder / name, tmp_path / "in" / name)
    names = from_the_hub(folder, chosen, tmp_path / "http")
    crawl_paths(tmp_path / "disk", tmp_path / "in")
    assert all_facts(tmp_path / "http", names) == all_facts(tmp_path / "disk")


@pytest.mark.slow
@pytest.mark.parametrize("prefix", ["", "final/"], ids=["at the root", "in a subfolder"])
def test_without_configs_each_fact_is_the_same_or_unknown(corpus, tmp_path, prefix, some_of):
    folder, expected = corpus[0], some_of(corpus[1]) if prefix else corpus[1]
    with FakeHub(as_repos(folder, expected, prefix)) as hub:
        crawl(hub, tmp_path / "full")
        crawl(hub, tmp_path / "lean", options=CrawlOptions(skips_config=True))
    full, lean = (tokcensus.open(tmp_path / name) for name in ("full", "lean"))
    differing = {
        (column, row["repo_id"], value, whole[column])
        for row, whole in zip(
            lean.tokenizers.iter_rows(named=True), full.tokenizers.iter_rows(named=True), strict=True
        )
        for column, value in row.items()
        if column not in ("finding_codes", "variant_id", "ids_change_reason")
        and value not in (None, "unknown", whole[column])
    }
    assert differing == set()
    assert lean.tokenizers["family"].equals(full.tokenizers["family"])
    fired, lean_fired = (
        set(census.sql("SELECT repo_id, code FROM findings").rows()) for census in (full, lean)
    )
    assert lean_fired - fired == set()
    assert fired - lean_fired - set(lean.sql("SELECT repo_id, code FROM unchecked").rows()) == set()


def test_the_pasted_samples(store):
    crawl_paths(store, SHARED / "samples")
    columns = "family, extra_ids, sentinel_count, sentinel_order, sentinel_0_id, tag_pair_count"
    assert rows(store, f"SELECT {columns} FROM tokenizers ORDER BY repo_id") == [
        ("t5", None, 100, "unknown", None, 0),
        ("t5", 48, 48, "reversed", 50047, 0),
        ("t5", 100, 100, "reversed", 110099, 0),
        ("t5", 0, 0, "none", None, 11),
        ("donut", None, 0, "none", None, 35),
    ]
    assert rows(store, "SELECT count(*) FROM tokens WHERE repo_id LIKE '003%' AND kind = 'lone_marker'") == [
        (3,)
    ]
    purposes = "SELECT DISTINCT is_custom, purpose FROM tokens WHERE is_paired"
    assert rows(store, purposes) == [(None, "document field")]
    assert (
        "sus pension and suspension"
        in rows(store, "SELECT message FROM findings WHERE severity = 'warning'")[0][0]
    )


def expected_change(before, after):
    if "?" in (before, after):
        return None
    if {before, after} & {"fails", "stub"}:
        return "does not work"
    return "ordinary text" if before[0] != after[0] else "edge cases" if before != after else "none"


@pytest.mark.slow
@pytest.mark.parametrize("builds", [("--verify", "4.57.6", "5.0.0"), (LOADS,)], ids=["5.0", "default"])
def test_a_crawl_clears_no_folder_that_changes(corpus, store, builds, some_of):
    every_row = table("releases/expected.tsv")
    releases = {name: every_row[name] for name in some_of(every_row)}
    with FakeHub(as_repos(corpus[0], releases)) as hub:
        call_cli("crawl", "--store", store, "--family", "all", *builds, "--verify-budget", 20, hub=hub)
    found = rows(
        store, "SELECT repo_id, compared_before, compared_after, ids_change, finding_codes FROM tokenizers"
    )
    if found[0][2] not in next(iter(releases.values())):
        pytest.skip(f"the reference has no answers for {found[0][2]}")

    wanted, tally = dict(zip(hub.repos, releases.values(), strict=True)), Counter()
    for repo_id, before, after, ids_change, codes in found:
        tally[expected_change(wanted[repo_id][before], wanted[repo_id][after]), ids_change] += 1
        assert ids_change in (None, "none", "ties") or LOAD_CODES & set(codes), wanted[repo_id]["folder"]
    print(*sorted(tally.items(), key=str), sep="\n")  # the table in docs/accuracy.md
    # A wider set of texts may rightly find more.
    allowed = {
        "ordinary text": {"ordinary text"},
        "edge cases": {"edge cases", "ordinary text"},
        "none": {"none", "ties", "edge cases", "ordinary text"},
        "does not work": {None},
    }
    assert {pair: count for pair, count in tally.items() if pair[0] and pair[1] not in allowed[pair[0]]} == {}


@pytest.mark.slow
def test_timelines_agree_with_each_pattern_of_the_reference(corpus, own_cache, tmp_path):
    """All the folders take too long here; the benchmark `timeline_reference` runs them."""

    def size(name):
        return sum(path.stat().st_size for path in (corpus[0] / name).iterdir())

    expected = expected_cells()
    smallest = {tuple(expected[name].values()): name for name in sorted(expected, key=size, reverse=True)}
    for name in smallest.values():
        shutil.copytree(corpus[0] / name, tmp_path / "in" / name)
    builds = next(iter(expected.values()))
    tally, wrong = held_against_reference(
        call_json("verify", "--transformers", *builds, "--path", tmp_path / "in")
    )
    assert (wrong, tally.total()) == ([], sum(cell != "?" for cells in smallest for cell in cells))


# For each report in ../shared/faults: its finding, and part of that one's message or remedy.
REPORTED = {
    "mt5-spiece-renamed": ("NO_VOCABULARY", "Rename spiece_small.model to spiece.model"),
    "t5-spm-default-ids": ("EOS_NOT_A_STOP_ID", "The special ids of config.json are not this tokenizer's"),
    "t5-sentinels-past-rows-ct2": ("ID_BEYOND_VOCAB", "set extra_ids to 0"),
    "t5-cleanup-eats-spaces": ("DECODING_DROPS_SPACES", "set clean_up_tokenization_spaces to false"),
    "neox-added-spaces-in-vocab": ("ADDED_SPACES_IN_VOCABULARY", "only from tokenizers 0.14"),
    "chat-template-only-in-jinja": ("CHAT_TEMPLATE_ONLY_IN_JINJA", "4.46 and earlier"),
    "chat-pad-is-eos": ("PAD_IS_EOS", "a pad token of its own"),
    "lora-added-tokens": ("ADAPTER_BEYOND_BASE", "resize the base to 322"),
    "merge-bos-eos-not-in-vocab": ("SPECIAL_TOKEN_MISNAMED", "the vocabulary's own is <|begin|> (id 1)"),
}


def test_each_public_report_gets_its_answer_and_its_twin_stays_quiet(tmp_path):
    with tarfile.open(SHARED / "faults/folders.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    result = call_json("check", tmp_path / "reports", LOADS, code=1)
    found = {
        one["repo_id"]: {f["code"]: f for f in one["findings"]}
        for one in [result, *result["other_tokenizers"]]
    }
    answers = table("faults/reports.tsv", "name")
    assert answers.keys() == REPORTED.keys()
    for name, (code, words) in REPORTED.items():
        finding, twin = found[name][code], found[f"{name}-ok"]
        assert answers[name]["right_answer"].startswith(finding["severity"])
        assert words in f"{finding['message']} {finding['remedy']}"
        assert code not in twin
        assert {one["severity"] for one in twin.values()} <= {"info"}
