"""Holds the recorded fields against the real releases."""

import pytest

from tokcensus.builds.environments import prepare
from tokcensus.profiles.fields import FIELDS_FOLDER, encode_fields, fields
from tokcensus.profiles.profile import current_profiles
from tokcensus.profiles.recorder.record_fields import record_fields

CLASSES = ("BertTokenizer", "CamembertTokenizerFast", "XLMTokenizer")


@pytest.mark.parametrize("profile", current_profiles(), ids=lambda profile: profile.release)
def test_the_fields_are_what_the_release_takes(profile):
    held = fields(profile.release)
    assert encode_fields(held) == (FIELDS_FOLDER / f"{profile.release}.json").read_bytes()
    recorded = record_fields(prepare(profile.version), profile.classes.keys() & CLASSES, ["t5", "clip"])
    assert recorded.default_lists == {n: tokens for n, tokens in held.default_lists.items() if n in CLASSES}
    assert recorded.default_lists
    assert recorded.model_types == {t: n for t, n in held.model_types.items() if t in ("", "t5", "clip")}
    assert recorded.classes == {name: held.classes[name] for name in recorded.classes}


def test_a_release_with_no_recorded_fields_refuses_nothing():
    assert fields("9.9").model_types == {}
