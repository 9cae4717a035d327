import json
import subprocess

import pytest

from tests.helpers import (
    CONFIG,
    LFS_POINTER,
    call_cli,
    call_json,
    cli_command,
    cli_environment,
    cli_json,
    crawl,
    edited,
    run_cli,
)
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.checking.labels import read_labels
from tokcensus.demo.builders import donut, pairs, t5
from tokcensus.errors import TokcensusError
from tokcensus.query.impact import impact
from tokcensus.query.search import search
from tokcensus.query.survey import Survey


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    receipt = donut([*pairs("total_price", "Date", "line1"), "<s_receipt>"])
    repos = [
        FakeRepo("a/new", t5("new"), downloads=60),
        FakeRepo("a/moved", t5("new", name_or_path="/elsewhere"), downloads=30),
        FakeRepo("b/new-small", t5("new", count=4), downloads=10),
        FakeRepo("c/old", t5("old"), downloads=80),
        FakeRepo("d/receipts", receipt, tags=("donut", "license:mit"), downloads=5),
        FakeRepo("d/receipts-copy", receipt, tags=("donut",), downloads=1),
        FakeRepo("d/dates", donut(pairs("date", "line2")), tags=("donut",), downloads=14),
    ]
    store = tmp_path_factory.mktemp("shop")
    with FakeHub(repos) as hub:
        crawl(hub, store)
    return store


def test_sql_in_each_format(shop):
    query = "SELECT '=1+1' AS a, -2 AS b, NULL AS c, 1.5 AS d"
    assert call_json("sql", query, "--store", shop) == [{"a": "=1+1", "b": -2, "c": None, "d": 1.5}]
    assert call_cli("sql", query, "--store", shop, "--format", "csv").stdout == "a,b,c,d\n'=1+1,-2,,1.5\n"
    assert "reversed" in call_cli("sql", "sentinel_order", "--store", shop).stdout


def test_sql_streams_and_stops_quietly_when_the_pipe_closes(shop):
    # Read to its end before printing, this query would give only an error.
    query = "SELECT if(range < 5_000_000, range, error('too far')) AS n FROM range(6_000_000)"
    command = cli_command("sql", query, "--format", "csv", "--store", shop)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=cli_environment(), **pipes) as process:
        head = process.stdout.read(6)
        process.stdout.close()
        assert (head, process.stderr.read()) == (b"n\n0\n1\n", b"")


def test_a_query_that_fails_late_is_still_an_error(shop):
    query = "SELECT if(range < 150_000, range, error('too far')) AS n FROM range(200_000)"
    result = run_cli("sql", query, "--format", "csv", "--store", shop, code=2, PYTHONUNBUFFERED="")
    assert result.stderr == "tokcensus: the query failed: Invalid Input Error: too far\n"


def test_impact_counts_the_matches_and_names_one_repo_for_each_variant(shop):
    result = call_json("impact", "--where", "NOT loads_v4", "--store", shop)
    assert [result[key] for key in ("repos", "repo_total", "owners", "downloads", "download_share")] == [
        3,
        7,
        2,
        100,
        0.5,
    ]
    assert [(row["repo_id"], row["subfolder"], row["repos"]) for row in result["representatives"]] == [
        ("a/new", "", 2),
        ("b/new-small", "", 1),
    ]
    assert (
        f"a/new@{result['representatives'][0]['revision']}"
        in call_cli("impact", "--where", "true", "--store", shop).stdout
    )


@pytest.mark.parametrize(("cover", "count"), [(0.5, 1), (0.9, 1), (0.91, 2), (1, 2)])
def test_impact_stops_at_a_share_of_downloads(shop, cover, count):
    assert len(impact(Survey(shop), None, ["extra_special_list"], cover).representatives) == count


def test_impact_with_no_match(shop):
    result = impact(Survey(shop), "false -- nothing", [], 1)
    assert (result.repos, result.representatives) == (0, [])


def test_search_forgives_case_separators_and_typos_but_not_numbers(shop):
    best, second = cli_json("search", "Total Pirce", "date", "line1", "iban", "--store", shop)
    assert (best["repo_id"], best["matched_as"], best["missing"]) == (
        "d/receipts",
        ["total_price", "Date", "line1"],
        ["iban"],
    )
    assert (best["task_prompt"], best["license"], best["same_schema"]) == (
        "<s_receipt>",
        "mit",
        ["d/receipts-copy"],
    )
    assert best["link"].endswith(f"/d/receipts/tree/{best['revision']}")
    assert (second["repo_id"], second["matched"]) == ("d/dates", ["date"])
    assert search(Survey(shop), ["rate", "it's"], 10) == []


def test_search_goes_by_word_and_puts_what_works_first(serve, store):
    tags = [*pairs("item_quantity", "unitPrice"), "<s_it's>"]
    broken = edited(donut(pairs("quantity", "price", "tax")), CONFIG, add_special_tokens=True)
    hub = serve(
        FakeRepo("o/broken", broken, tags=("donut",), downloads=90),
        FakeRepo("o/broken-twin", edited(donut(tags), CONFIG, encode=1), tags=("donut",), downloads=50),
        FakeRepo("o/items", donut(tags), tags=("donut",), downloads=2),
        FakeRepo("o/bare", donut(pairs("tax", "quantityless"), start="<s>"), tags=("donut",), downloads=1),
    )
    crawl(hub, store)
    items, bare, last = search(Survey(store), ["quantity", "price", "tax"], 10)
    assert (items.repo_id, items.same_schema) == ("o/items", ["o/broken-twin"])
    assert items.matched_as == items.fields == ["item_quantity", "unitPrice"]
    assert """prompt = "<s_it's>"\n""" in items.usage
    compile(items.usage, "usage", "exec")
    assert (bare.matched, bare.is_prompt_bare, items.is_prompt_bare) == (["tax"], True, False)
    assert (last.repo_id, last.coverage, last.is_broken, last.usage) == (
        "o/broken",
        1,
        True,
        None,
    )
    output = call_cli("search", "tax", "--store", store).stdout
    assert "no prompt; <s> is only the start token" in output
    assert "2. o/broken: broken, though" in output
    assert "To use o/bare:" in output


LABEL = {"menu": [{"name": "tea"}], "total": 3}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + json.dumps(LABEL, indent=2),
        json.dumps([LABEL]),
        json.dumps({"image": "a.png", "label": json.dumps([LABEL])}) + '\n{"image": "b.png", "label": "{}"}',
        json.dumps({"file_name": "a.png", "text": json.dumps(LABEL)}),
        json.dumps({"file_name": "a.png", "menu": [{"name": "tea"}]}) + '\n{"total": 3}',
        "\r\n" + json.dumps([{"menu": [{"name": "tea"}]}, {"total": float("nan")}], indent=2),
        f"A sample:\n```json\n{json.dumps(LABEL, indent=2)}\n```\n",
        json.dumps(LABEL) + '\n{"cut": "sho',
        "\n".join(
            [json.dumps({"file_name": "a.png", "ground_truth": json.dumps({"gt_parse": LABEL, "meta": {}})})]
            * 2
        ),
    ],
)
def test_fields_come_from_a_label_in_any_usual_wrapping(tmp_path, text):
    (tmp_path / "label").write_text(text)
    assert list(read_labels(tmp_path / "label").keys) == ["menu", "name", "total"]


@pytest.mark.parametrize("first", ['{"file_name": "a.png", "ground_truth": ""}', '{"cut": "sho'])
def test_a_bad_first_label_is_left_out_like_any_other(tmp_path, first):
    (tmp_path / "labels").write_text(
        first + "\n" + json.dumps({"ground_truth": '{"gt_parse": {"total": 1}}'})
    )
    labels = read_labels(tmp_path / "labels")
    assert (list(labels.keys), labels.total, labels.bad_lines) == (["total"], 1, [1])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'\n{"menu": [\n{"name": 1}', "not valid JSON .* line 3"),
        (b'{"caf\xe9": 1}', "not UTF-8"),
        (b" \n", "is empty"),
        (b"[1, 2]", "no keys"),
        (LFS_POINTER, "Git LFS pointer"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_label_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "label").write_bytes(data)
    with pytest.raises(TokcensusError, match=cause):
        read_labels(tmp_path / "label")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sql", "SELEC 1"], "syntax error"),
        (["sql", "sentinel_ordr"], "did you mean sentinel_order"),
        (["impact", "--where", "famly = 't5'"], "famly"),
        (["impact", "--where", "true; DROP TABLE facts"], "not a predicate"),
        (["impact", "--finding", "COUNT_MISMACH"], "did you mean COUNT_MISMATCH"),
        (["impact", "--where", "true", "--cover", "90"], "0.9 or 90%"),
        (["search"], "at least one field"),
        (["diff"], "needs two crawls"),
        (["verify", "--transformers", "newest"], "not a version"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(shop, arguments, cause):
    error = call_cli(*arguments, "--store", shop, code=2).stderr
    assert cause in error
    assert error.count("\n") == 1


def test_an_empty_store_says_how_to_fill_it(store):
    assert "holds no finished crawl" in run_cli("search", "total", "--store", store, code=2).stderr
