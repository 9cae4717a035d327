import re

import pytest
import typer

import tokcensus
from tests.helpers import ROOT, call_cli
from tokcensus.cli import app
from tokcensus.query.database import PUBLIC_VIEWS

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def sections(page):
    parts = re.split(r"^## (.+)\n", (ROOT / "docs" / page).read_text(), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def test_the_data_dictionary_is_current_and_has_every_view():
    assert (ROOT / "docs/columns.md").read_text() == call_cli("columns", "--format", "markdown").stdout
    assert list(sections("columns.md"))[:-1] == list(PUBLIC_VIEWS)


def test_the_rule_reference_is_current():
    assert (ROOT / "docs/rules.md").read_text() == call_cli("rules", "--format", "markdown").stdout


def test_the_manual_has_every_command_and_option():
    manual, text = sections("commands.md"), (ROOT / "docs/commands.md").read_text()
    for name, command in typer.main.get_command(app).commands.items():
        assert any(name in heading.split(", ") for heading in manual)
        assert [
            option
            for param in command.params
            for option in param.opts
            if option[0] == "-" and option not in text
        ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_public_surface_is_what_was_promised():
    assert tokcensus.__all__ == [
        *("Census", "CheckResult", "CompareResult", "TokcensusError", "__version__"),
        *("check", "compare", "open"),
    ]
    assert all(hasattr(tokcensus, name) for name in tokcensus.__all__)
    public = {name for name in vars(tokcensus.Census) if not name.startswith("_")}
    assert public == {
        "snapshot_id",
        "repos",
        "tokenizers",
        "tokens",
        "findings",
        "queries",
        "sql",
        "query",
        "shares",
        "plot",
        "close",
    }
