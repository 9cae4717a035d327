import math

import pytest

from tests.helpers import LFS_POINTER
from tokcensus.files.json_text import OverLimitError, UnreadableError, load_object
from tokcensus.files.limits import MAX_NESTING


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (LFS_POINTER, "LFS pointer"),
        (b'\xef\xbb\xbf{"a": 1}', "byte-order mark"),
        (b'{"a": "\xff"}', "not UTF-8"),
        (b'{"a": 1,}', "line 1 column"),
        (b"[1]", "not a JSON object"),
        (b'{"a": ' + b"9" * 5000 + b"}", "not valid JSON"),
    ],
)
def test_damage_is_named(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        load_object(data)


def test_nan_is_read_where_python_reads_it_and_refused_where_rust_does():
    assert math.isnan(load_object(b'{"a": NaN}')["a"])
    with pytest.raises(UnreadableError, match="NaN"):
        load_object(b'{"a": NaN}', allow_nan=False)


def nested(depth):
    return b'{"a":' * depth + b"1" + b"}" * depth


def test_nesting_is_allowed_up_to_the_limit():
    assert "a" in load_object(nested(MAX_NESTING))


@pytest.mark.parametrize("data", [nested(MAX_NESTING + 1), nested(100_000), b"[" * 100_000], ids=len)
def test_deeper_nesting_is_refused(data):
    with pytest.raises(OverLimitError, match="nested"):
        load_object(data)


def test_brackets_in_strings_are_not_nesting():
    assert len(load_object(b'{"\\\\": "\\"' + b"[" * 200 + b"]" * 200 + b'", "": ""}')) == 2
