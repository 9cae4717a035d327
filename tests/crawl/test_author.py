import polars as pl
import pytest

from tests.helpers import ROOT, call_cli, crawl, rows
from tests.hub_server import FakeRepo
from tokcensus.cli.crawl_options import Family, Selection
from tokcensus.demo.builders import donut, pairs, t5
from tokcensus.errors import TokcensusError
from tokcensus.query.survey import Survey
from tokcensus.report.export import export_snapshot
from tokcensus.report.shareable import OWNER, PUBLIC
from tokcensus.store.history import previous_crawl
from tokcensus.store.layout import Store
from tokcensus.store.snapshots import read_repos


@pytest.fixture
def hub(serve):
    return serve(
        FakeRepo("acme/open", t5(extra_ids=7), base_model="acme/secret-base"),
        FakeRepo("acme/untagged", donut(), tags=()),
        FakeRepo("acme/secret-base", t5(extra_ids=7), private=True),
        FakeRepo("acme/secret-tags", donut(pairs("secret")), private=True),
        FakeRepo("acme/secret-empty", {}, private=True, overrides={"sha": None}),
        FakeRepo("acme-labs/other", t5()),
        FakeRepo("secret-org/model", t5(), private=True),
        page_size=2,
    )


def privacy(store, manifest):
    return {repo.repo_id: repo.is_private for repo in read_repos(Store(store), manifest)}


def test_a_token_adds_private_repos_which_an_export_leaves_out(hub, store, tmp_path):
    asked = ("--author", "acme", "secret-org", "--repo", "acme-labs/other", "acme/open")
    output = call_cli("crawl", "--store", store, *asked, hub=hub, HF_TOKEN=hub.token).stdout
    assert "Private repos: 4." in output
    assert dict(rows(store, "SELECT repo_id, is_private FROM repos")) == {
        name: repo.private for name, repo in hub.repos.items()
    }

    assert "left out: 4" in call_cli("export", tmp_path / "public", "--store", store).stderr
    tables = {path.stem: pl.read_parquet(path) for path in tmp_path.glob("public/*.parquet")}
    card = (tmp_path / "public/README.md").read_text()
    assert "secret" not in card + "".join(table.write_json() for table in tables.values())
    assert "the public models of acme, and repos chosen by name: 3 repos" in card
    assert "Private repos:" not in card
    assert set(tables["tokenizers"]["repo_id"]) == {"acme/open", "acme/untagged", "acme-labs/other"}
    assert set(tables["findings"].filter(repo_id="acme/open")["origin"]) == {"unknown"}

    counts, *_ = export_snapshot(Survey(store), tmp_path / "all", OWNER)
    assert counts["repos"] == 7
    assert "Private repos: 4." in (tmp_path / "all/README.md").read_text()


def test_without_a_token_an_author_has_only_public_repos(hub, store):
    manifest = crawl(hub, store, authors=("acme",), families=("all",))
    assert privacy(store, manifest) == {"acme/open": False, "acme/untagged": False}
    assert (manifest.has_hub_names, manifest.is_complete, manifest.caveats) == (True, True, ())
    assert not manifest.scope.covers(crawl(hub, store).scope)


def test_named_private_repos_are_marked_and_stay_out_of_a_survey(hub, store, tmp_path):
    named = crawl(hub, store, token=hub.token, inputs=("acme/secret-base", "acme/secret-empty"))
    assert privacy(store, named) == {"acme/secret-base": True, "acme/secret-empty": True}
    with pytest.raises(TokcensusError, match="every repo of this crawl is private"):
        export_snapshot(Survey(store), tmp_path / "out", PUBLIC)

    survey = crawl(hub, store, token=hub.token)
    assert privacy(store, survey) == {"acme/open": False, "acme-labs/other": False}
    assert previous_crawl([named, survey], survey) is None


def test_an_unknown_author_is_refused_until_it_has_a_model(hub, store):
    with pytest.raises(TokcensusError, match=r"lists no model of secret-org\..*need a token"):
        crawl(hub, store, authors=("acme", "secret-org"), families=("all",))
    assert not Store(store).manifests()
    hub.repos["secret-org/model"].private = False
    assert crawl(hub, store, authors=("acme", "secret-org"), families=("all",)).repo_count == 3


def test_a_refused_listing_is_not_replaced_by_the_reference_repos(hub, store):
    hub.refuses_listing = True
    with pytest.raises(TokcensusError, match="the listing did not finish"):
        crawl(hub, store, authors=("acme",), families=("all",))


def test_an_author_may_be_pasted_and_narrowed(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    whole = Selection(authors=["https://hf.co/acme/", "@acme"]).scope("e")
    assert (whole.authors, whole.families, whole.limit) == (("acme",), ("all",), None)
    part = Selection("5", [Family.t5], authors=["acme"]).scope("e")
    assert (part.families, part.limit, part.discovery) == (("t5",), 5, "complete")
    with pytest.raises(TokcensusError, match="is not an author"):
        Selection(authors=["acme/open"]).scope("e")


def test_scopes_keep_the_ids_that_older_stores_gave_them():
    samples = ROOT.glob("tests/store/format-*")
    manifests = [manifest for sample in samples for manifest in Store(sample).manifests()]
    uncut = [manifest for manifest in manifests if not (manifest.kind == "census" and manifest.scope.limit)]
    assert uncut
    assert [manifest.scope.id for manifest in uncut] == [manifest.scope_id for manifest in uncut]
