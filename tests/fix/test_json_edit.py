import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcensus.fix.diffs import file_diff
from tokcensus.fix.edits import with_values, without_keys
from tokcensus.fix.json_edit import is_same, rewritten

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text('ab"', max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)
DOCUMENTS = st.dictionaries(st.sampled_from("abcd"), VALUES)


@given(DOCUMENTS, DOCUMENTS, st.sampled_from([None, 1, 4, "\t"]))
def test_the_text_reads_as_the_new_document(old, new, indent):
    text = json.dumps(old, indent=indent)
    assert is_same(json.loads(rewritten(text, old | new)), old | new)
    assert rewritten(text, old) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"z": 1e+30, "a": 512.0}', '{"z": 1e+30, "a": 512, "n": ["é"]}'),
        ('{"z":"\\u2581","a":true}\n', '{"z":"\\u2581","a":512,"n":["\\u00e9"]}\n'),
        (
            '{\r\n\t"z": [1,  2],\r\n\t"a" : 0\r\n}',
            '{\r\n\t"z": [1,  2],\r\n\t"a" : 512,\r\n\t"n": [\r\n\t\t"é"\r\n\t]\r\n}',
        ),
        ('{"a": 1, "z": NaN}', '{"a": 512, "n": ["é"], "z": NaN}'),
    ],
)
def test_an_edit_keeps_the_order_spelling_and_layout_of_the_rest(before, after):
    assert with_values({"f": before.encode()}, {"a": 512, "n": ["é"]}, "f") == {"f": after.encode()}


def test_deleting_from_a_file_that_is_absent_makes_none():
    assert without_keys({}, ["a"]) == {}


def test_a_diff_of_a_vocabulary_on_one_line_shows_the_step_that_changed():
    old = {"normalizer": None, "model": {"vocab": list(range(50_000))}}
    lines = file_diff("t.json", *(json.dumps(side).encode() for side in (old, old | {"normalizer": "NFC"})))
    assert [line for line in lines[2:] if line[0] in "+-"] == [
        '-  "normalizer": null,',
        '+  "normalizer": "NFC",',
    ]
    assert any("50,000 entries" in line for line in lines)
