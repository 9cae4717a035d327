import functools
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.helpers import cli_environment
from tokcensus.builds.series import prepare_series
from tokcensus.builds.specs import DEFAULT_BUILDS


@functools.cache
def builds():
    return prepare_series(DEFAULT_BUILDS).builds


def versions():
    return [build.label for build in builds()]


def by_name(result):
    return {row["repo_id"]: row for row in [result, *result["other_tokenizers"]]}


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def observed(folders, specs=()):
    """By version, and then by folder: what plain transformers makes of it."""

    def under(build):
        command = [build.python, "-I", Path(__file__).with_name("observe.py")]
        given = json.dumps(list(map(str, folders)))
        result = subprocess.run(
            command, input=given, env=cli_environment(), capture_output=True, text=True, check=True
        )
        return dict(zip(folders, json.loads(result.stdout.splitlines()[-1]), strict=True))

    wanted = prepare_series(specs).builds if specs else builds()
    with ThreadPoolExecutor(2) as pool:
        return dict(zip((build.label for build in wanted), pool.map(under, wanted), strict=True))
