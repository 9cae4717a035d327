"""Holds the recorded fields against the real releases."""

import pytest

from tokcensus.releases.fields import FIELDS_FOLDER, encode_fields, fields
from tokcensus.releases.profile import current_profiles
from tokcensus.verify.environments import prepare
from tokcensus.verify.record_fields import record_fields

CLASSES = (
    "BertTokenizer",
    "BertTokenizerFast",
    "BertJapaneseTokenizer",
    "CamembertTokenizerFast",
    "GPT2Tokenizer",
)


@pytest.mark.parametrize("profile", current_profiles(), ids=lambda profile: profile.release)
def test_the_fields_are_what_the_release_takes(profile):
    held = fields(profile.release)
    assert encode_fields(held) == (FIELDS_FOLDER / f"{profile.release}.json").read_bytes()
    recorded = record_fields(prepare(profile.version), profile.classes.keys() & CLASSES, ["t5", "clip"])
    for table in ("lower_case_defaults", "default_lists", "kept_parts"):
        assert getattr(recorded, table) == {n: v for n, v in getattr(held, table).items() if n in CLASSES}
    assert set(recorded.lower_case_defaults.values()) == {True, False}
    assert recorded.model_types == {t: n for t, n in held.model_types.items() if t in ("", "t5", "clip")}
    assert recorded.classes == {name: held.classes[name] for name in recorded.classes}
