import pytest

import tokcensus
from tokcensus.query.catalog import questions
from tokcensus.report.plots.charts import period_labels
from tokcensus.report.wording import state_finding, subject


def title_of(name, counts):
    total, question = sum(counts.values()), questions()[name]
    rows = [
        {"answer": key, "repos": n, "repo_total": total, "repo_share": n / total} for key, n in counts.items()
    ]
    rows = [row | {"before": "4.57.6", "after": "5.0.0"} for row in rows]
    return state_finding(question, rows, subject(question, rows))[0]


@pytest.mark.parametrize(
    ("name", "counts", "title"),
    [
        (
            "donut_prompts",
            {"unknown": 3, "<s_a>": 1},
            "25.0% of Donut repos expect the task prompt <s_a>; unknown for 75.0%",
        ),
        ("tag_fields", {"unknown": 3, "a": 1}, "The commonest custom paired tags are “unknown” and “a”"),
        ("donut_prompts", {"unknown": 3}, "Which task prompts do Donut checkpoints expect?"),
        ("sentinel_order", {"unknown": 3}, "How do sentinel ids run as N rises in <extra_id_N>?"),
        ("extra_ids", {"100": 1, "0": 1}, "50.0% of T5 repos declare extra_ids = 100, in a tie with 1 more"),
        (
            "tag_fields",
            {"a": 3, "b": 2, "c": 2, "d": 1},
            "The commonest custom paired tags are “a”, “b” and “c”",
        ),
        (
            "upgrade_effects",
            {"changes edge cases": 1, "differs by ties only": 2, "unknown": 1},
            "From transformers 4.57.6 to 5.0.0, 0% of repos break. Ids silently change on ordinary text "
            "in 0%, and on edge cases alone in 25.0%; unknown for 25.0%",
        ),
    ],
)
def test_a_title_states_what_is_known(name, counts, title):
    assert title_of(name, counts) == title


@pytest.mark.parametrize(
    ("periods", "labels"),
    [
        (["2025", "2026"], ["2025", "2026"]),
        (["20260105T060000Z", "20260106T060000Z"], ["2026-01-05", "2026-01-06"]),
        (["20260105T060000Z", "20260105T183000Z"], ["2026-01-05\n06:00", "2026-01-05\n18:30"]),
        (["20260105T060000Z", "20260105T060000Z-2"], ["2026-01-05\n06:00:00", "2026-01-05\n06:00:00-2"]),
    ],
)
def test_no_two_crawls_have_the_same_tick(periods, labels):
    assert period_labels(periods) == labels


def test_the_trend_agrees_with_the_headline_and_has_a_scale_of_its_own(demo_store):
    census = tokcensus.open(demo_store)
    trend = census.query("trend").filter(answer="reversed sentinels")["repo_share"]
    assert trend[-1] == census.query("sentinel_order").filter(answer="reversed")["repo_share"].item()
    low, high = census.plot("trend").axes[-1].get_ylim()
    assert low <= trend.min() < trend.max() <= high < low + 4 * (trend.max() - trend.min())
