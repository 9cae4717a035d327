"""Holds the profiles against the real releases. TOKCENSUS_ALL_PROBES=1 repeats every probe, in minutes."""

import os
import subprocess
import sys

import pytest
from msgspec.structs import replace

from tokcensus.builds.environments import prepare
from tokcensus.profiles.profile import FOLDER, encode_profile, profiles
from tokcensus.profiles.recorder.record import record_profile

CLASSES = ("T5Tokenizer", "ByT5Tokenizer", "Qwen2Tokenizer", "PreTrainedTokenizerFast")
MODEL_TYPES = ("t5", "umt5", "qwen2", "vision-encoder-decoder", "resnet")


@pytest.mark.parametrize("profile", profiles(), ids=lambda profile: profile.release)
def test_a_profile_is_what_its_release_does(profile):
    assert encode_profile(profile) == (FOLDER / f"{profile.release}.json").read_bytes()
    is_whole = bool(os.environ.get("TOKCENSUS_ALL_PROBES"))
    recorded = record_profile(
        prepare(profile.version), lambda name: is_whole or name in CLASSES + MODEL_TYPES
    )
    assert recorded.class_names.keys() >= set(CLASSES)
    assert recorded.model_types.keys() >= set(MODEL_TYPES)
    part = {
        table: {name: getattr(profile, table)[name] for name in getattr(recorded, table)}
        for table in ("class_names", "classes", "model_types")
    }
    assert recorded == (profile if is_whole else replace(profile, **part))


def test_the_command_records_only_a_release(tmp_path):
    command = [sys.executable, "-m", "tokcensus.profiles.recorder", "latest", "--out", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "must be a release" in result.stderr
