import pytest
from huggingface_hub import constants
from typer.testing import CliRunner

from tests.helpers import without_loads
from tokcensus.builds.environments import prepare
from tokcensus.cli import app
from tokcensus.cli.options import spread_values


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in this process, which spares seconds, and with a cache that holds no results."""
    (cache := tmp_path / "cache").mkdir()
    (cache / "environments").symlink_to(prepare("4.57.6").python.parents[2])
    monkeypatch.setenv("TOKCENSUS_CACHE", str(cache))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.chdir(tmp_path)

    def command(*arguments, hub=None, code=0):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", hub is None)
        if hub:
            monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        result = CliRunner().invoke(app, spread_values(without_loads(arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.stdout

    return command
