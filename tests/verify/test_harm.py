"""Shows under real transformers the harm that each rule for a silent fault warns of."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.helpers import cli_environment, write_folder
from tests.queries.silent_cases import HARMS
from tokcensus.builds.environments import prepare
from tokcensus.profiles.profile import current_profiles


def answers_of(profile, cases, tmp_path):
    """For each folder, text and question of harm.py."""
    rows = [[write_folder(tmp_path / str(n), files).name, *rest] for n, (files, *rest) in enumerate(cases)]
    result = subprocess.run(
        [prepare(profile.version).python, "-I", Path(__file__).with_name("harm.py")],
        input=json.dumps(rows),
        cwd=tmp_path,
        env=cli_environment(),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("profile", current_profiles(), ids=lambda profile: profile.release)
def test_each_fault_does_harm_and_its_twin_does_not(profile, tmp_path):
    cases = [(files, harm.text, harm.shows) for harm in HARMS.values() for files in (harm.faulty, harm.twin)]
    answers = answers_of(profile, cases, tmp_path)
    seen = dict(zip(HARMS, zip(answers[::2], answers[1::2], strict=True), strict=True))
    assert seen == {name: (harm.wrong, harm.right) for name, harm in HARMS.items()}
