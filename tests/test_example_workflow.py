"""The example workflow's scripts, with the real `gh` replaced by one that keeps its comments in a file."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

from tests.helpers import ROOT

STEPS = yaml.safe_load((ROOT / ".github/examples/verify.yml").read_text())["jobs"]["verify"]["steps"]
GH = """#!/usr/bin/env bash
if [[ $* == *--jq* ]]; then jq -r "${@: -1}" comments.json; else echo "$*" >>calls; fi
"""


def run_step(name, folder, **variables):
    [step] = [step for step in STEPS if step.get("name") == name]
    fixed = {key: value for key, value in step["env"].items() if "${{" not in value}
    environment = os.environ | fixed | variables | {"PATH": f"{folder}:{os.environ['PATH']}"}
    return subprocess.run(
        ["bash", "-e", "-c", step["run"]], env=environment, cwd=folder, check=False
    ).returncode


def test_a_run_with_no_token_fails_before_it_verifies(tmp_path):
    assert STEPS[0]["name"] == "Require a token"
    assert [run_step("Require a token", tmp_path, HAS_TOKEN=value) for value in ("true", "false")] == [0, 1]


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
@pytest.mark.parametrize(
    ("count", "call"), [(2, "repos/o/r/issues/7/comments"), (3, "PATCH repos/o/r/issues/comments/2")]
)
def test_only_its_own_comment_is_replaced(tmp_path, count, call):
    bot, marked = "github-actions[bot]", "<!-- tokcensus verify -->\n\nold"
    written = [(bot, "Coverage: 90%"), ("someone", marked), (bot, marked)][:count]
    comments = [{"id": n, "user": {"login": who}, "body": body} for n, (who, body) in enumerate(written)]
    (tmp_path / "comments.json").write_text(json.dumps(comments))
    (tmp_path / "gh").write_text(GH)
    (tmp_path / "gh").chmod(0o755)
    given = {"NUMBER": "7", "IS_FORK": "false", "GITHUB_REPOSITORY": "o/r", "GITHUB_STEP_SUMMARY": "summary"}
    assert run_step("Comment", tmp_path, **given) == 0
    assert (tmp_path / "calls").read_text().endswith(f" {call} --field body=@body.md\n")
    assert (
        (tmp_path / "body.md")
        .read_text()
        .startswith("<!-- tokcensus verify -->\n\n**tokcensus** compared nothing")
    )
