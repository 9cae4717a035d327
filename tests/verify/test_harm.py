"""Shows under real transformers the harm that each rule for a silent fault warns of."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.helpers import cli_environment, write_folder
from tests.queries.setup_cases import CURRENT_HARMS, TEMPLATE_IN_ITS_FILE
from tokcensus.builds.environments import prepare
from tokcensus.profiles.profile import current_profiles


def answers_of(version, cases, tmp_path):
    """For each folder, text and question of harm.py."""
    rows = [[write_folder(tmp_path / str(n), files).name, *rest] for n, (files, *rest) in enumerate(cases)]
    result = subprocess.run(
        [prepare(version).python, "-I", Path(__file__).with_name("harm.py")],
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
    cases = [
        (files, harm.text, harm.shows)
        for harm in CURRENT_HARMS.values()
        for files in (harm.faulty, harm.twin)
    ]
    answers = answers_of(profile.version, cases, tmp_path)
    seen = dict(zip(CURRENT_HARMS, zip(answers[::2], answers[1::2], strict=True), strict=True))
    assert seen == {name: (harm.wrong, harm.right) for name, harm in CURRENT_HARMS.items()}


def test_an_older_release_finds_no_template_in_its_own_file(tmp_path):
    harm = TEMPLATE_IN_ITS_FILE
    cases = [(files, harm.text, harm.shows) for files in (harm.faulty, harm.twin)]
    assert answers_of("4.44.2", cases, tmp_path) == [harm.wrong, harm.right]


def test_added_spaces_were_not_matched_before_4_34(tmp_path):
    harm = CURRENT_HARMS["added spaces that are pieces too"]
    assert answers_of("4.33.3", [(harm.faulty, harm.text, harm.shows)], tmp_path) == [harm.right]
