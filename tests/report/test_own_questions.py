"""Named queries as tables, the weights of a user's own SQL, and the options of a plot."""

import io
import re
from itertools import combinations

import matplotlib
import polars as pl
import pytest
from matplotlib.figure import Figure

import tokcensus
from tests.helpers import call_json, crawl
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.demo.builders import t5
from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import questions

ORDERS = "SELECT repo_id, subfolder, sentinel_order AS answer FROM tokenizers WHERE family = ?"


@pytest.fixture(scope="module")
def demo(demo_store):
    return tokcensus.open(demo_store)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """Six repos, each with a checkpoint that has no sentinels. Half of them set legacy."""
    checkpoint = {f"checkpoint-1/{name}": value for name, value in t5(count=0).items()}
    repos = [
        FakeRepo(f"o{n % 2}/m{n}", (t5(legacy=True) if n < 3 else t5()) | checkpoint, downloads=n)
        for n in range(6)
    ]
    store = tmp_path_factory.mktemp("sample")
    with FakeHub(repos) as hub:
        crawl(hub, store, sample=6, seed=1)
    return tokcensus.open(store)


def test_a_named_query_is_a_table(demo):
    joined = "SELECT a.repos, max(t.repos) FROM Sentinel_Order a, trend t WHERE a.answer = 'reversed' "
    assert demo.sql(joined + "AND t.answer = 'reversed sentinels' GROUP BY ALL").rows() == [(105, 105)]
    # A column of that name is still the column, and a table of the user's own comes first.
    assert demo.sql("SELECT count(*) FROM tokenizers WHERE sentinel_order = 'reversed'").item() == 105
    demo.sql("DROP TABLE IF EXISTS copies; CREATE TABLE copies AS SELECT 7; FROM families")
    assert demo.sql("FROM copies").rows() == [(7,)]


def test_sql_as_the_report_shows_it_runs(demo, demo_store, monkeypatch):
    expected, sql = demo.query("extra_ids").to_dicts(), questions()["extra_ids"].sql
    assert sql.startswith("-- ")
    assert call_json("sql", sql, "--store", demo_store) == expected
    monkeypatch.setattr("sys.stdin", io.StringIO(sql))
    assert call_json("sql", "-", "--store", demo_store) == expected


def test_own_sql_is_weighed_as_a_named_query_is(demo, sample):
    for census in (demo, sample):
        assert census.shares(ORDERS, ["t5"]).equals(census.query("sentinel_order"))


def test_a_null_answer_is_unknown_and_a_sample_has_intervals(sample):
    shares = sample.shares("SELECT repo_id, subfolder, legacy FROM tokenizers")
    assert shares.select("answer", "repos", "tokenizers", "owners", "downloads").rows() == [
        ("true", 3, 1, 2, 0 + 1 + 2),
        ("unknown", 3, 1, 2, 3 + 4 + 5),
    ]
    assert shares.select("repo_share_low", "repo_share_high").row(0) == pytest.approx(
        (0.1876, 0.8124), abs=1e-4
    )


def test_an_answer_about_a_repo_counts_those_with_no_tokenizer(demo):
    shares = demo.shares("SELECT repo_id, status AS answer FROM repos")
    assert shares.select("answer", "repos", "tokenizers").rows() == [
        ("ok", 134, 22),
        ("no_tokenizer", 5, 0),
        ("gated", 2, 0),
    ]


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (
            lambda census: census.shares("SELECT family FROM tokenizers"),
            "needs the columns repo_id and answer",
        ),
        (lambda census: census.shares("SELECT repo_id, nope FROM repos"), "nope"),
        (lambda census: census.shares("SELECT 'o/typo' AS repo_id, 1"), "no repo of this crawl"),
        (lambda census: census.plot(census.repos.lazy()), "not a LazyFrame"),
        (lambda census: census.plot(census.repos), "or a two-way table"),
        (
            lambda census: census.plot(census.sql("SELECT family, variant, 1 FROM tokenizers")),
            "two numbers for one cell",
        ),
        (
            lambda census: census.plot(census.sql("SELECT repo_id, family, 1 FROM tokenizers")),
            "has room for 60",
        ),
        (lambda census: census.plot("extra_ids", ax=Figure().subplots(1, 2)), "one matplotlib Axes"),
        (lambda census: census.plot("extra_ids", ax=Figure().subplots(), size=3), "size does not go with ax"),
        (lambda census: census.sql("-- Snapshot: 20260105T060000Z\nFROM repos"), "Open that snapshot"),
        (lambda census: census.plot("extra_ids", weights=["likes"]), "weights are any of"),
        (lambda census: census.plot("trend", weights="downloads"), "no shares by downloads"),
        (lambda census: census.plot("extra_ids", size=(800, 600)), "inches"),
        (lambda census: census.plot("extra_ids", size=(3, 0.5)), "needs a height of"),
    ],
)
def test_a_mistake_is_named(demo, ask, cause):
    with pytest.raises(TokcensusError, match=cause):
        ask(demo)


def texts_of(figure):
    figure.draw_without_rendering()
    ticks = [label for axes in figure.axes if axes.axison for label in axes.get_xticklabels()]
    found = [*figure.texts, *ticks, *(text for axes in figure.axes for text in axes.texts)]
    return [text for text in found if text.get_text()]


def test_a_frame_is_plotted_with_a_size_a_title_and_weights(demo):
    figure = demo.plot(
        demo.shares(ORDERS, ["t5"]), size=(3.3, 3), title="$Mine$", weights=["downloads", "owners"]
    )
    written = [text.get_text() for text in texts_of(figure)]
    assert tuple(figure.get_size_inches()) == pytest.approx((3.3, 3))
    assert {"$Mine$", "downloads", "owners", "unknown", "68,781 (79.1%)"} <= set(written)
    assert "tokenizers" not in written
    assert any(re.search(r"\b[234]\sof\s5\srows", text) for text in written)


def test_another_weight_ranks_the_rows_and_drops_a_title_that_is_about_repos(demo):
    figure = demo.plot("variants", weights="downloads")
    labels = [text.get_text() for text in figure.axes[0].texts[:8:2]]
    assert labels == demo.query("variants").sort("downloads", descending=True)["answer"].to_list()
    assert labels != demo.query("variants")["answer"].to_list()
    assert figure.texts[0].get_text() == "Which finer variants are there?"


@pytest.mark.parametrize("plot", sorted({question.plot for question in questions().values()}))
def test_each_kind_of_plot_is_legible_at_the_width_of_a_column(demo, plot):
    name = next(name for name, question in reversed(questions().items()) if question.plot == plot)
    figure = demo.plot(name, size=3.25)
    texts = texts_of(figure)
    boxes = [text.get_window_extent().padded(-1) for text in texts]
    assert min(text.get_size() for text in texts) >= 7
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_shares_that_overlap_are_never_stacked(demo):
    assert demo.query("sentinel_order")["owner_share"].sum() > 1.1
    written = {text.get_text() for text in texts_of(demo.plot("sentinel_order"))}
    assert written & {"repos", "owners", "downloads"} == {"repos", "downloads"}
    (owners,) = demo.plot("sentinel_order", weights=["repos", "owners"]).axes[0].lines
    assert owners.get_xdata()[0] == 1


def test_an_interval_runs_through_no_marker(sample):
    (axes,) = sample.plot(sample.shares("SELECT repo_id, legacy FROM tokenizers"), size=3.25).axes
    (intervals,) = (lines for lines in axes.collections if lines.get_label() == "95% interval")
    heights = [segment[0][1] for segment in intervals.get_segments()]
    gaps = [
        abs(y - height) * 72 - line.get_markersize() * 0.75
        for line in axes.lines
        for y in line.get_ydata()
        for height in heights
    ]
    assert len(gaps) == 3 * 2 * 2
    assert min(gaps) > 1


@pytest.mark.parametrize(
    "name", ["tag_purposes", "sentinel_order", "id_layouts", "trend", "concentration", "field_pairs"]
)
def test_a_plot_stays_within_the_axes_that_it_is_given(demo, name):
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    own, other = figure.subplots(1, 2)
    assert demo.plot(name, ax=own) is figure
    figure.draw_without_rendering()
    texts = [text for axes in (own, *own.child_axes) for text in axes.texts if text.get_text()]
    boxes = [text.get_window_extent().padded(-1) for text in texts]
    assert all(own.bbox.contains(*box.p0) and own.bbox.contains(*box.p1) for box in boxes)
    assert (len(texts) > 1, figure.texts, other.has_data()) == (True, [], False)


def test_a_two_way_table_is_drawn_from_a_long_or_a_wide_frame(demo):
    long = pl.DataFrame({"family": ["t5", "t5", "$x$"], "extra_ids": [100, None, 100], "repos": [1200, 3, 7]})
    wide = pl.DataFrame({"family": ["t5", "$x$"], "100": [1200, 7], "unknown": [3, None]})
    for frame in (long, wide):
        places = {text.get_text(): text.get_position() for text in demo.plot(frame).axes[0].texts}
        assert places.keys() == {"t5", "$x$", "100", "unknown", "1,200", "3", "7"}
        for cell, row, column in (("1,200", "t5", "100"), ("3", "t5", "unknown"), ("7", "$x$", "100")):
            assert places[cell] == (places[column][0], places[row][1])


@pytest.mark.parametrize("has_own_axes", [False, True])
def test_a_pdf_has_no_type_3_font(demo, tmp_path, has_own_axes):
    with matplotlib.rc_context({"pdf.fonttype": 3}):
        demo.plot("extra_ids", ax=Figure().subplots() if has_own_axes else None).savefig(tmp_path / "a.pdf")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert (b"/Type3" in pdf, b"/FontFile2" in pdf) == (False, True)
