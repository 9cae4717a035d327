"""A reader's jobs, in Chromium, on the periodic reports of one changing Hub with real loads."""

import io
import re

import pytest
from playwright.sync_api import expect

from tests.browser import downloaded, expect_listed, needs_chromium, visit
from tests.comparison.change_cases import METASPACE_ALONE, PIECES, T5
from tests.helpers import (
    CONFIG,
    PAIR,
    cache_without_results,
    call_cli,
    call_json,
    made_once,
    unset,
)
from tests.hub_server import FakeHub, FakeRepo
from tests.queries.rule_cases import OBJECT_MAP
from tokcensus.demo.builders import donut, pairs

pytestmark = [needs_chromium, pytest.mark.slow]
FIGURES = [
    *("extra_ids", "sentinel_order", "tag_purposes", "upgrade_effects", "upgrade_causes", "release_failures"),
    *("trait_origins", "trend", "what_changed"),
]
BREAKING = unset(OBJECT_MAP, "additional_special_tokens")


def reader(name, fields, downloads, start=None):
    files = donut([*pairs(*fields), "<s_task>", "<s_other>"], vocabulary=PIECES, start=start)
    return FakeRepo(f"o/{name}", files, tags=("donut",), downloads=downloads, base_model="x/donut")


def crawl_three_times(root):
    root.mkdir()
    two = {
        f"{folder}/{name}": value
        for folder, files in {"a": T5, "b": METASPACE_ALONE}.items()
        for name, value in files.items()
    }
    repos = [
        FakeRepo("x/donut", donut(vocabulary=PIECES), tags=()),
        FakeRepo("o/t5", T5, downloads=50),
        FakeRepo("o/t5-two", two, downloads=40, base_model="o/t5"),
        FakeRepo("o/edited", T5, downloads=30, base_model="o/t5"),
        FakeRepo("o/deleted", T5),
        FakeRepo("o/always-broken", T5 | {CONFIG: b"{"}),
        FakeRepo("o/gated", T5, gated=True),
        reader("subtotals", ["subtotal", "date"], 900, "<s>"),
        reader("receipts", ["total", "date"], 20, "<s_task>"),
    ]
    options = {"figures": FIGURES, "TOKCENSUS_CACHE": cache_without_results(root)}
    with FakeHub(repos) as hub:
        for number in range(3):
            if number == 1:
                hub.add(reader("totals", ["total"], 10))
            if number == 2:
                hub.add(FakeRepo("o/breaking", BREAKING, downloads=5))
                hub.repos["o/edited"].commit(METASPACE_ALONE)
                del hub.repos["o/deleted"]
            call_cli("periodic", "--store", root / "store", "--verify", *PAIR, hub=hub, **options)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Its scope puts it before the browser, whose event loop would be in a crawl's way."""
    return made_once(tmp_path_factory, "three-crawls", crawl_three_times) / "store"


@pytest.fixture
def page(tab, site):
    tab.goto((site / "reports/latest/report.html").as_uri())
    return tab


def focused(page):
    return page.locator(":focus")


def test_the_first_screen_says_what_custom_tags_are_for(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    card = page.locator(".headlines section", has_text="What custom tags are mostly for: “document field”")
    expect(card).to_be_in_viewport(ratio=1)
    expect(card).to_contain_text("A base is known for 5 of 8 repos")
    expect(page.locator("header")).to_contain_text("Hugging Face")


def test_the_causes_are_of_the_repos_that_break_or_change(page):
    # The three Donuts get other special tokens, two T5s split words anew, and one breaks.
    expect(page.locator("#q-upgrade_causes")).to_contain_text("3 of 6 repos that break or get other ids")
    page.locator("#q-upgrade_causes svg a[href*='breaks']").click()
    expect_listed(page, ["o/breaking"])
    expect(page.locator("[data-heading=Cause]")).to_contain_text(
        "special_tokens_map.json lists tokens as objects"
    )
    expect(page.locator("[data-heading=Findings] a").first).to_have_text("MAP_DICT_ENTRIES")
    assert "so that list is another" in visit(page, "figure=release_failures&row=fails under 5.27")
    expect_listed(page, ["o/breaking", "o/always-broken"])
    visit(page, "figure=upgrade_causes&row=text is split into words differently")
    expect_listed(page, ["o/t5-two", "o/edited"])
    assert [row["subfolder"] for row in downloaded(page, "#lookup button")] == ["b", ""]


def test_an_example_has_one_side_above_the_other_with_the_difference_marked(page):
    visit(page, "repo=o/edited")
    before, after = page.locator(".example").first.locator("dd:has(mark)").all()
    assert before.bounding_box()["x"] == after.bounding_box()["x"]
    assert before.bounding_box()["y"] < after.bounding_box()["y"]
    assert {side.locator("mark").inner_text() for side in (before, after)} == {'"▁"', ""}


def test_a_search_for_fields_puts_exact_matches_first(page):
    page.fill("#search", "total")
    expect_listed(page, ["o/receipts", "o/totals", "o/subtotals"])
    expect(page.locator("[data-heading=Prompt]")).to_have_text(["<s_task>", "unknown", "no prompt"])
    expect(page.locator("[data-heading=Fields]")).to_have_text(["total, date", "total", "subtotal, date"])
    page.click("#lookup a:text('List only those')")
    expect_listed(page, ["o/receipts", "o/totals"])
    visit(page, "q=total, date")
    expect_listed(page, ["o/receipts", "o/subtotals"])
    page.locator("#filter-field").press_sequentially("Date,total")
    expect_listed(page, ["o/receipts"])


@pytest.mark.parametrize(
    ("typed", "heading", "command"),
    [
        ("O/T5", "o/t5", None),
        (
            "https://huggingface.co/o/t5-two/tree/main/a",
            "o/t5-two",
            "tokcensus check o/t5-two\ntokcensus fix o/t5-two",
        ),
        ("https://huggingface.co/o/total", "o/total", "tokcensus check o/total"),
        ("o/gated", "o/gated", "hf auth login\ntokcensus check o/gated"),
        ("huggingface.co/o/$(reboot)", "o/$(reboot)", "tokcensus check path/to/folder"),
    ],
)
def test_a_name_or_a_url_opens_its_own_page_which_ends_with_a_command(page, typed, heading, command):
    page.fill("#search", typed)
    expect(page.locator("#lookup h1")).to_have_text(heading)
    assert page.locator("#lookup pre:last-child").all_inner_texts() == [command] * bool(command)
    expect(page.locator("#search")).to_be_focused()


def test_the_trend_has_every_headline_and_the_changes_add_up(page):
    traits = " ".join(page.locator("#q-trend svg text").all_text_contents())
    for trait in ("extra_ids = 100", "reversed sentinels", "custom tokens", "a break from 4.57 to 5"):
        assert trait in traits
    page.locator("#q-trend svg a[href*='a%20break']").click()
    expect_listed(page, ["o/breaking"])
    assert re.search(r"removed 1 of 3 \(33.3%\) 1 of 3 ", visit(page, "figure=what_changed"))
    assert "The previous crawl had it" in visit(page, "repo=o/deleted")


def test_the_index_has_denominators_and_sql_from_an_older_report_keeps_to_its_crawl(tab, site, monkeypatch):
    tab.goto((site / "reports/index.html").as_uri())
    expect(tab.locator("h1")).to_contain_text("Hugging Face")
    assert [
        item for item in tab.locator("li").all_inner_texts() if not re.search(r"Out of \d+ repos", item)
    ] == []
    tab.locator("h3 a").last.click()
    expect(tab.locator("#q-trend")).to_contain_text("There is no earlier crawl at hand")
    assert tab.locator("#q-trend svg").count() == 0
    monkeypatch.setattr("sys.stdin", io.StringIO(tab.locator("#q-tag_purposes pre").text_content()))
    assert call_json("sql", "-", "--store", site)[0]["repos"] == 2
    assert call_json("sql", "tag_purposes", "--store", site)[0]["repos"] == 3


def test_the_keyboard_keeps_its_place(page):
    page.keyboard.press("Tab")
    expect(focused(page)).to_have_text("Skip to the content")
    expect(focused(page)).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#headlines")).to_be_focused()

    row = page.locator("#q-sentinel_order svg a[href$='reversed']")
    row.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#lookup h1")).to_be_focused()
    page.locator("#lookup a[href='#repo=o/edited']").press("Enter")
    expect(focused(page)).to_have_text("o/edited")
    expect(page.locator("#lookup h1")).to_be_focused()
    page.go_back()
    expect(page.locator("#lookup td a[href='#repo=o/edited']")).to_be_focused()
    page.go_back()
    expect(row).to_be_focused()


def test_typing_in_a_filter_picks_the_option_that_was_typed(page):
    visit(page, "q=")
    page.locator("#filter-outcome").press_sequentially("fails under 5", delay=60)
    expect(page.locator("#filter-outcome")).to_have_value("fails under 5.27")
    expect(page.locator("#filter-outcome")).to_be_focused()
    expect_listed(page, ["o/breaking", "o/always-broken"])
    page.go_back()
    expect(page.locator("#filter-outcome")).to_have_value("")


def test_print_splits_no_title(page):
    page.emulate_media(media="print")
    styles = "titles => titles.map(title => getComputedStyle(title).breakInside)"
    assert set(page.locator("h1, h2, h3, summary").evaluate_all(styles)) == {"avoid"}
