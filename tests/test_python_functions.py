"""`tokcensus.check` and `tokcensus.compare`. These need a package index."""

import asyncio
import json
import subprocess
import sys

import msgspec
import pytest
from uv import find_uv_bin

import tokcensus
from tests.helpers import JSON, LFS_POINTER, ROOT, call_json, cli_environment, write_folder
from tokcensus.builds.environments import prepare
from tokcensus.demo.builders import donut, t5


def test_a_result_has_the_keys_of_the_json_and_works_in_an_event_loop(tmp_path):
    async def in_a_notebook():
        return tokcensus.check(write_folder(tmp_path, t5(extra_ids=7)), verify=False)

    result, printed = asyncio.run(in_a_notebook()), call_json("check", tmp_path, code=1)
    assert {key: msgspec.to_builtins(getattr(result, key)) for key in printed} == printed
    assert not result
    assert repr(result).startswith(f"{tmp_path} fails the check: 1 error")
    assert "COUNT_MISMATCH" in result._repr_html_()
    assert tokcensus.check(tmp_path, verify=False, ignore="count_mismatch")


def test_what_could_not_be_loaded_is_not_true(tmp_path, own_cache):
    result = tokcensus.check(write_folder(tmp_path / "m", donut() | {JSON: LFS_POINTER}), ignore="UNREADABLE")
    assert (bool(result), result.verdict) == (False, "unchecked")
    assert "Git LFS pointer" in str(result)


def test_bad_arguments_raise_the_packages_error(tmp_path):
    with pytest.raises(tokcensus.TokcensusError, match="no such file or folder"):
        tokcensus.compare(tmp_path / "typo", tmp_path)
    with pytest.raises(tokcensus.TokcensusError, match="save_pretrained writes a folder"):
        tokcensus.check(object())


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["4.57", "5.5", "latest"])
def test_it_installs_beside_transformers_and_serves_a_training_script(tmp_path, spec):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=cli_environment(), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    def installed():
        return {(one["name"], one["version"]) for one in json.loads(pip("list", "--format", "json").stdout)}

    def pip(*arguments):
        return run(find_uv_bin(), "pip", *arguments, "--python", "env")

    version = prepare(spec).label
    run(find_uv_bin(), "venv", "--python", sys.executable, "env")
    pip("install", f"transformers[sentencepiece]=={version}")
    before = installed()
    pip("install", ROOT)
    assert before < installed()
    pip("check")

    write_folder(tmp_path / "base", donut())
    done = run(tmp_path / "env/bin/python", "-P", ROOT / "tests/training_script.py")
    assert done.stdout.startswith("B is A plus 2 tokens, with no id moved.")
    assert f"under transformers {version}" in done.stdout
    assert "fork" not in done.stderr
