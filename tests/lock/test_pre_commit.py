"""The hooks, as real pre-commit installs and runs them. This needs a package index."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.helpers import PAIR, ROOT, call_cli, cli_environment, write_folder
from tests.side_by_side.cases import PAIRS
from tokcensus.demo.builders import donut

DATA = ("data/reference-repos.txt", "data/stock-tokenizers.jsonl")
PACKAGED = ("pipeline", "queries", *DATA, "pyproject.toml", "README.md", "LICENSE")


def git(folder, *arguments, **options):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    return subprocess.run(
        ["git", *identity, *arguments], cwd=folder, capture_output=True, text=True, **options
    )


@pytest.mark.slow
def test_the_hooks_pass_a_sound_commit_and_stop_a_swapped_id(tmp_path):
    project, model = tmp_path / "project", write_folder(tmp_path / "repo/model", PAIRS["swapped tags"].a)
    for name in (*PACKAGED, ".pre-commit-hooks.yaml", ".gitignore"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, project / name)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "all"]):
        git(project, *arguments, check=True)

    write_folder(model.parent / "untidy", donut(["</s_a>"]))
    hooks = [
        {"id": "tokcensus-lock", "args": ["model"]},
        {"id": "tokcensus-check", "args": ["--no-verify", "--ignore", "TAG_CLOSE_ONLY", "untidy"]},
    ]
    source = {"repo": str(project), "rev": git(project, "rev-parse", "HEAD").stdout.strip(), "hooks": hooks}
    (model.parent / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [source]}))
    call_cli("lock", model, "--transformers", PAIR[0])
    environment = cli_environment(
        PRE_COMMIT_HOME=str(tmp_path / "home"), PIP_CONSTRAINT=str(ROOT / "constraints.txt"), PIP_COMPILE="0"
    )
    git(model.parent, "init", check=True)
    subprocess.run(
        [sys.executable, "-m", "pre_commit", "install"], cwd=model.parent, env=environment, check=True
    )

    git(model.parent, "add", ".", check=True)
    sound = git(model.parent, "commit", "-m", "sound", env=environment)
    assert (sound.returncode, sound.stderr.count("Passed")) == (0, 2), sound.stderr

    write_folder(model, PAIRS["swapped tags"].b)
    stopped = git(model.parent, "commit", "-am", "swapped", env=environment)
    assert stopped.returncode == 1
    assert '"<s_total>" 48 → 50' in stopped.stderr
