import csv
import hashlib
import re
import shutil
from itertools import combinations
from xml.etree import ElementTree

import polars as pl
import pytest
from markdown_it import MarkdownIt

import tokcensus
from tests.helpers import call_cli, crawl, run_cli
from tokcensus.query.catalog import questions
from tokcensus.report.formats import percent
from tokcensus.report.plots.text import drawable


def test_every_question_has_a_table_and_two_plots(demo_store):
    written = {path.relative_to(demo_store / "report").as_posix() for path in demo_store.glob("report/*/*")}
    kinds = (("tables", "csv"), ("plots", "png"), ("plots", "svg"))
    assert written == {f"{folder}/{name}.{kind}" for name in questions() for folder, kind in kinds}


@pytest.mark.parametrize("page", ["report.html", "report.md", "plots/sentinel_order.svg"])
def test_the_demo_says_that_it_is_constructed(demo_store, page):
    assert "not Hub figures" in (demo_store / "report" / page).read_text()


@pytest.mark.slow
def test_a_snapshot_gives_the_same_bytes_again(demo_store, store):
    shutil.copytree(demo_store, store, ignore=shutil.ignore_patterns("derived", "report"))
    run_cli("analyze", "--store", store)
    first, again = (
        {path.name: path.read_bytes() for path in (root / "report").rglob("*.*")}
        for root in (demo_store, store)
    )
    assert [name for name in first if first[name] != again[name]] == []


@pytest.mark.slow
def test_an_empty_crawl_gives_a_report(serve, store):
    crawl(serve(), store)
    call_cli("analyze", "--store", store)
    assert "The crawl found no repos" in (store / "report/report.html").read_text()
    assert "Nothing to count" in (store / "report/plots/sentinel_order.svg").read_text()


def test_tokens_stay_text_in_csv_plots_and_the_terminal(awkward_report):
    report, terminal, _ = awkward_report
    with (report / "tables/donut_prompts.csv").open() as file:
        assert {"'=1+1", "a|b", r"\x1b[31m"} <= {row["answer"] for row in csv.DictReader(file)}
    drawn = {element.text for element in ElementTree.parse(report / "plots/donut_prompts.svg").iter()}
    assert {"$x^$", "</script><script>alert(1)</script>", r"\x1b[31m"} <= drawn
    assert r"<s_\x1b[31m>" in terminal
    assert "\x1b" not in terminal


def test_tokens_stay_text_in_markdown(awkward_report):
    report, _, _ = awkward_report
    parsed = MarkdownIt("commonmark").enable("table").parse((report / "report.md").read_text())
    inline = [child for token in parsed for child in token.children or []]
    assert {"</script><script>alert(1)</script>", "a|b", "[/INST](x)", "$x^$"} <= {
        child.content for child in inline
    }
    assert [child for child in inline if child.type == "html_inline"] == []
    pinned = re.compile(r"http://127\.0\.0\.1:\d+/o/d3/tree/[0-9a-f]{40}")
    assert any(pinned.fullmatch(child.attrs["href"]) for child in inline if child.type == "link_open")


def test_a_long_label_stops_short_of_its_count(awkward_report):
    figure = tokcensus.open(awkward_report[0].parent).plot("donut_prompts")
    boxes = [text.get_window_extent().padded(-1) for text in figure.axes[0].texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_character_that_no_font_has_is_spelled_out():
    assert drawable("a\U0010fffd") == r"a\U0010fffd"


@pytest.mark.parametrize(("share", "text"), [(1, "100%"), (0.9999, ">99.9%"), (0.00001, "<0.1%"), (0, "0%")])
def test_a_share_is_never_rounded_to_all_or_none(share, text):
    assert percent(share) == text


def test_an_export_holds_the_views_a_card_and_checksums(demo_store, tmp_path):
    run_cli("export", tmp_path / "out", "--store", demo_store)
    assert pl.read_parquet(tmp_path / "out/tokenizers.parquet").equals(tokcensus.open(demo_store).tokenizers)
    card = (tmp_path / "out/README.md").read_text()
    assert card.startswith("---\npretty_name:")
    assert "data_files: tokens.parquet" in card
    assert "@misc{tokcensus-20260706T060000Z," in card
    sums = dict(line.split()[::-1] for line in (tmp_path / "out/SHA256SUMS").read_text().splitlines())
    files = [path for path in (tmp_path / "out").iterdir() if path.name != "SHA256SUMS"]
    assert sums == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    assert "never overwrites" in call_cli("export", tmp_path / "out", "--store", demo_store, code=2).stderr
