"""No repo can poison a store. benchmarks/limits.py measures the memory of files just inside the limits."""

import pytest

from tests.helpers import ADDED, CONFIG, JSON, MODEL, SPIECE, crawl, facts_of, rows
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import t5
from tokcensus.files import limits

EMPTY_OBJECTS = b"{}," * (limits.MAX_JSON_VALUES // 2)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        (CONFIG, lambda: {"extra_ids": limits.MAX_EXTRA_IDS + 1}, "extra_ids"),
        (CONFIG, lambda: dict.fromkeys(map(str, range(limits.MAX_SETTINGS + 1))), "keys"),
        (CONFIG, lambda: {"eos_token": "x" * (limits.MAX_ADDED_CHARACTERS + 1)}, "characters"),
        (CONFIG, lambda: b'{"a": [' + EMPTY_OBJECTS + b"{}]}", "JSON values"),
        (ADDED, lambda: dict.fromkeys(map(str, range(limits.MAX_ADDED_TOKENS + 1)), 1), "tokens"),
        ("vocab.txt", lambda: b"a\n" * (limits.MAX_PIECES + 1), "lines"),
        (SPIECE, lambda: b"\n\0" * (limits.MAX_PIECES + 1), "pieces"),
        (MODEL, lambda: b" " * (limits.max_bytes(MODEL) + 1), "bytes"),
    ],
)
def test_a_file_past_a_limit_is_refused_by_that_limit(name, make, cause):
    (damage,) = facts_of(t5() | {name: make()}).damage
    assert (damage.file, damage.is_over_limit) == (name, True)
    assert cause in damage.cause.partition(" is over the limit")[0]


@pytest.mark.slow
def test_the_limits_hold_for_ranged_reads_and_the_crawl_goes_on(serve, store):
    start = b'{"added_tokens": ['
    repos = {
        "o/extra": t5(extra_ids=1_000_000),
        "o/many": t5() | {JSON: start + EMPTY_OBJECTS * 2 + b'{}], "model": "' + b"x" * 2**16 + b'"}'},
        "o/deep": t5() | {JSON: start + b"[" * 2**17},
        "o/sound": t5(),
    }
    assert crawl(serve(*(FakeRepo(name, files) for name, files in repos.items())), store).is_complete
    assert rows(store, "SELECT repo_id, finding_codes, loads_v4 FROM tokenizers ORDER BY 1") == [
        ("o/deep", ["OVER_LIMIT"], None),
        ("o/extra", ["OVER_LIMIT"], None),
        ("o/many", ["OVER_LIMIT"], None),
        ("o/sound", [], True),
    ]


def test_the_limit_on_tokens_is_for_the_whole_folder(monkeypatch):
    monkeypatch.setattr("tokcensus.parse.values.MAX_ADDED_TOKENS", 150)
    assert facts_of(t5(added=[f"a{n}" for n in range(40)])).damage == []
    facts = facts_of(t5() | {ADDED: {f"b{n}": n for n in range(100)}})
    assert facts.damage
    assert all(damage.is_over_limit for damage in facts.damage)
    assert facts.added_token_count <= 150
