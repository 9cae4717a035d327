import pytest
from huggingface_hub import HfApi

from tests.hub_server import Content, FakeRepo


@pytest.mark.filterwarnings("ignore")
def test_the_real_client_lists_and_downloads(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True
    )  # it would call the live Hub
    files = {"config.json": b"{}", "sub/spiece.model": Content(b"large", is_lfs=True)}
    hub = serve(*(FakeRepo(f"o/m{n}", files, downloads=n) for n in range(5)), page_size=2)
    api = HfApi(endpoint=hub.url, token=False)
    assert [model.id for model in api.list_models(filter="t5", sort="downloads")] == [
        f"o/m{n}" for n in (4, 3, 2, 1, 0)
    ]
    assert set(api.list_repo_files("o/m0")) == set(files)
    for path, content in hub.repos["o/m0"].files.items():
        with open(api.hf_hub_download("o/m0", path, cache_dir=tmp_path), "rb") as file:  # noqa: PTH123
            assert file.read() == content.read()
