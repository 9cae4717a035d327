import shutil
from urllib.parse import quote

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.browser import downloaded, expect_listed, needs_chromium, visit
from tests.helpers import ROOT, call_cli, crawl_paths, write_folder
from tokcensus.demo.builders import donut, pairs, t5
from tokcensus.query.catalog import questions

pytestmark = needs_chromium


@pytest.fixture
def page(tab, awkward_report, tmp_path):
    """The report, alone in a folder."""
    tab.goto(shutil.copy(awkward_report[0] / "report.html", tmp_path / "alone.html").as_uri())
    return tab


def test_the_page_is_whole_and_legible_on_a_phone(page):
    assert (
        page.evaluate("""[...document.querySelectorAll('a[href^="#"]')].map(a => a.getAttribute('href'))
        .filter(href => !href.includes('=') && href !== '#' && !document.querySelector(href))""")
        == []
    )
    page.evaluate("document.querySelectorAll('details').forEach(details => { details.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    sizes = """[...document.querySelectorAll('.plot text')]
        .map(text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a)"""
    assert min(page.evaluate(sizes)) >= 11


def test_the_first_screen_has_the_findings_and_follows_the_theme(tab, demo_store):
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.goto((demo_store / "report/report.html").as_uri())
    cards, markdown = tab.locator(".headlines section").all(), (demo_store / "report/report.md").read_text()
    assert [card.locator("svg").count() for card in cards] == [1] * 4
    assert all((box := card.bounding_box())["y"] + box["height"] < 800 for card in cards)
    assert all(f"**{card.locator('h2').inner_text()}.**" in markdown for card in cards)
    assert "In example/t5-awkward-tags, <extra_id_0> is 2102" in cards[1].inner_text()
    ink = "getComputedStyle(document.querySelector('.plot text')).fill"
    assert tab.evaluate(ink) == "rgb(27, 31, 35)"
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate(ink) == "rgb(232, 235, 238)"


def test_every_row_of_every_figure_lists_as_many_repos_as_it_counts(tab, demo_store):
    tab.goto((demo_store / "report/report.html").as_uri())
    compare = """async (names) => {
        const counts = [];
        for (const figure of names) for (const row of await figureRows(figure)) {
            if (figure === "trend" && row.period !== INDEX.crawl) continue;
            const { isMember } = await figureRow({ figure, row: row.key });
            counts.push([figure, row.label, row.repos, (await findRepos({}, isMember, () => true)).length]);
        }
        return counts;
    }"""
    counts = tab.evaluate(compare, [name for name in questions() if name != "what_changed"])
    assert len(counts) > 200
    assert [row for row in counts if row[2] != row[3]] == []

    tab.locator("#q-what_changed svg a[href='#changes=removed']").click()
    expect(tab.locator("#count")).to_have_text("2 changes")
    assert downloaded(tab, "#lookup button")[0]["repo_id"] == "example/withdrawn"


def test_a_picture_leads_to_a_repo_and_back(page):
    page.locator(".headlines a[href='#figure=sentinel_order&row=reversed']").click()
    expect(page.locator("#count")).to_have_text("1–50 of 63 repos")
    rows = downloaded(page, "#lookup button")
    assert (len(rows), rows[0]["repo_id"], rows[0]["downloads"], len(rows[0]["revision"])) == (
        63,
        "o/t59",
        "59",
        40,
    )
    page.locator("#lookup a:text('Next')").first.click()
    expect(page.locator("#count")).to_have_text("51–63 of 63 repos")
    page.click("#lookup a[href='#repo=o/t05']")
    expect(page.locator("#lookup h1")).to_have_text("o/t05")
    page.go_back()
    page.reload()
    expect(page.locator("#count")).to_have_text("51–63 of 63 repos")
    page.go_back()
    page.go_back()
    expect(page.locator("#headlines")).to_be_visible()
    assert page.evaluate("scrollY") > 0


def test_repos_that_share_a_tokenizer_have_their_own_verdicts(page):
    shown = visit(page, "repo=o/bad-config")
    assert all(part in shown for part in ("transformers 5.27.1 fails", "UNREADABLE", "Remedy."))
    page.click("#lookup a:text('List all 2')")
    expect_listed(page, ["o/twin", "o/bad-config"])
    assert [row["outcome_v5"] for row in downloaded(page, "#lookup button")] == ["works", "fails"]
    page.click("#lookup a.code:text('UNREADABLE')")
    expect(page.locator("#rule-UNREADABLE .remedy")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("repo", "said"),
    [
        ("o/gated", "It is gated"),
        ("o/bare", "a model config and no tokenizer"),
        ("o/nowhere", "did not consider"),
        ("O/D0", "Task prompt </script><script>alert(1)</script>"),
        ("o/d7", "w" * 300),
        ("o/x0", r"<img src=x onerror=alert(1)>\x1b"),
    ],
)
def test_every_repo_has_a_page(page, repo, said):
    assert said in visit(page, f"repo={repo}")


def test_a_page_shows_how_ids_change(tab, store):
    shutil.copytree(ROOT / "tests/store/export-2", store)
    call_cli("analyze", "--store", store, figures=["upgrade_effects"])
    tab.goto((store / "report/report.html").as_uri())
    expect(tab.locator(".headlines")).to_contain_text("Observed by real loads: 4 of 5 repos")
    shown = visit(tab, "repo=example/spaces")
    assert "Ids from 4.57.6 to 5.27.1 Edge cases get other ids" in shown


def test_a_page_shows_fields_and_the_base(tab, demo_store):
    tab.goto((demo_store / "report/report.html").as_uri())
    shown = visit(tab, "repo=example/t5-markup")
    assert "Not compared: it was not loaded" in shown
    assert "Fields (3) answer context question" in shown
    assert "Base example/t5-base. It declares this base." in shown
    assert "separator or highlight <hl>" in shown
    assert "sentinel count 100 inherited from example/t5-base" in shown


def test_a_page_shows_what_real_loads_found_beyond_ids(tab, store):
    shutil.copytree(ROOT / "tests/store/export-1", store)
    call_cli("analyze", "--store", store, figures=["upgrade_effects"])
    tab.goto((store / "report/report.html").as_uri())
    shown = visit(tab, "repo=naver-clova-ix/donut-base")
    assert "Real loads under 4.57.6 and 5.27.1 changed Changed special tokens" in shown
    assert "Real loads under 4.57.6 and 5.27.1 same" in visit(tab, "repo=example/large")


def test_markers_are_found_and_a_field_is_matched_whole(tab, demo_store):
    tab.goto((demo_store / "report/report.html").as_uri())
    assert " 3 repos " in visit(tab, "q=[/INST]")
    assert visit(tab, "field=invoice").endswith(" 0 repos")
    assert " 13 repos " in visit(tab, "field=total")
    visit(tab, "figure=sentinel_order&row=ascending&q=donut-base")
    tab.click("#lookup a:text('Search all repos')")
    expect(tab.locator("#count")).to_have_text("3 repos")


def test_a_search_and_filters_combine_and_live_in_the_url(page):
    page.locator("#search").press_sequentially("o/t5")
    expect(page.locator("#count")).to_have_text("10 repos")
    page.go_back()
    expect(page.locator("#headlines")).to_be_visible()
    for text, names in {
        "t5 https://huggingface.co/o/twin/blob/main/tokenizer.json?x=1": ["o/twin"],
        "合計": ["o/d6"],
        "donut </SCRIPT>": ["o/d0"],
        "unreadable": ["o/bad-config"],
    }.items():
        page.fill("#search", text)
        expect_listed(page, names)
    visit(page, "q=o/")
    for name, value, count in (
        ("family", "t5", "1–50 of 64 repos"),
        ("outcome", "fails under 5.27", "1 repo"),
    ):
        page.select_option(f"#filter-{name}", value)
        expect(page.locator("#count")).to_have_text(count)
    page.reload()
    expect_listed(page, ["o/bad-config"])
    assert "0 repos" in visit(page, "family=donut&finding=UNREADABLE")
    assert "no such figure" in visit(page, "figure=../x&row=1")


def test_tokens_stay_text_in_tables_and_downloads(page, awkward_report):
    hostile = {"</script><script>alert(1)</script>", "$x^$", r"\x1b[31m", "合計ยอดรวม"}
    assert hostile <= set(page.locator("#q-donut_prompts td").all_text_contents())
    visit(page, "figure=donut_prompts")
    assert hostile <= set(page.locator("#lookup td").all_text_contents())
    saved = pl.DataFrame(downloaded(page, "#lookup button")).select("answer", "repos", "example_revision")
    written = pl.read_csv(awkward_report[0] / "tables/donut_prompts.csv", infer_schema=False)
    assert saved.equals(written.select(saved.columns))


def test_a_large_report_loads_its_data_from_files_beside_it(tab, store, tmp_path, monkeypatch):
    monkeypatch.setattr("tokcensus.report.chunks._MOST_REPOS_IN_A_PAGE", 0)
    monkeypatch.setattr("tokcensus.report.lookup_data.ENTRIES_A_CHUNK", 1)
    # The last two are in another order in UTF-16 than in UTF-8.
    names = ["=1+1", "<img src=x onerror=alert(1)>", "a b&c=d#e%41+", "__proto__", "o/m", "ｚ", "😀"]
    for name in names:
        write_folder(tmp_path / "in" / name, donut(pairs("total")) if name == "ｚ" else t5())
    crawl_paths(store, tmp_path / "in")
    call_cli("analyze", "--store", store, figures=["families"])
    tab.goto((store / "report/report.html").as_uri())
    for name in names:
        assert f"The report {name} " in visit(tab, f"repo={quote(name)}")
        assert tab.locator("#lookup h3:text('Outcomes')").count() == 1
    assert "Outcomes" in visit(tab, "q=https://huggingface.co/o/m")
    visit(tab, "q=<s_total>")
    expect_listed(tab, ["ｚ"])
    visit(tab, "figure=families&row=t5")
    assert "'=1+1" in [row["repo_id"] for row in downloaded(tab, "#lookup button")]
    tab.click("#lookup a:text('a b&c')")
    expect(tab.locator("#lookup h1")).to_have_text(names[2])
    shutil.rmtree(store / "report/report-data")
    assert "That folder must lie beside this page" in visit(tab, "q=")
