import nbformat
import pytest
from nbclient import NotebookClient

from tests.helpers import ROOT, crawl_paths, write_folder
from tokcensus.demo.builders import t5

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def execute(path, store, monkeypatch, scratch):
    monkeypatch.setenv("TOKCENSUS_STORE", str(store))
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    NotebookClient(notebook, timeout=120).execute(cwd=scratch)
    return {
        kind
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        for kind in output.get("data", {})
    }


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_shows_tables_and_plots(path, demo_store, monkeypatch, tmp_path):
    assert {"text/html", "image/png"} <= execute(path, demo_store, monkeypatch, tmp_path)


@pytest.mark.slow
def test_the_paper_saves_its_figures_even_with_no_tag_and_no_base(tmp_path, store, monkeypatch):
    crawl_paths(store, write_folder(tmp_path / "model", t5()))
    execute(ROOT / "notebooks/paper.ipynb", store, monkeypatch, tmp_path)
    assert [b"/Type3" in path.read_bytes() for path in tmp_path.glob("figures/*.pdf")] == [False] * 7
