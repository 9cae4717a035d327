import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcensus.files.json_text import UnreadableError
from tokcensus.files.repair import load_repaired

DOCUMENT = {"tokens": ["<a1>", "▁合計", {"id": 4}], "ids": [7, 8, 9], "model_max_length": 512}
TEXT = json.dumps(DOCUMENT, indent=2, ensure_ascii=False)


def numbered(text, between="", line_end=""):
    return "".join(f"{number}{between}{line}{line_end}" for number, line in enumerate(text.split("\n"), 1))


@pytest.mark.parametrize(
    ("data", "repair"),
    [
        (TEXT.encode("utf-8-sig"), "byte-order mark"),
        (TEXT.encode("utf-16"), "UTF-16"),
        (TEXT.encode("utf-16-be"), "UTF-16"),
        (f"owner/model {{main}} / config\n2.3 kB\n{TEXT}".encode(), "page text above"),
        (f"```json\n{TEXT}\n```\n".encode(), "page text below"),
        (f"Title\n\n{numbered(TEXT)}".encode(), "line numbers"),
        (numbered(TEXT, "\t", "\r\n").encode("utf-16"), "line numbers"),
        (f"Title\r{numbered(TEXT)}".encode(), "line numbers"),
        (numbered(TEXT, "\n", "\n").encode(), "line numbers"),
        (TEXT.replace("  ", "\u00a0\u00a0").encode(), "no-break spaces"),
    ],
)
def test_a_copied_file_reads_as_the_clean_one(data, repair):
    document, repairs = load_repaired(data)
    assert document == DOCUMENT
    assert repair in ", ".join(repairs)


def test_crlf_needs_no_repair():
    assert load_repaired(TEXT.replace("\n", "\r\n").encode()) == (DOCUMENT, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_odd_tokens_do_not_sway_the_encoding(encoding):
    document = {"Ã©": 0, "âĢĻĠĊ": 1, "ÿþ": 2, "\u200b▁▁§¶": 3, "ยอดรวม😀": 4}
    text = "Title\n" + json.dumps(document, ensure_ascii=False)
    assert load_repaired(text.encode(encoding))[0] == document


def test_a_damaged_byte_is_not_read_as_another_encoding():
    with pytest.raises(UnreadableError, match=r"not UTF-8 or UTF-16 text \(byte 5\)"):
        load_repaired(b'{"caf\xe9": 1}')


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-50, 10**31) | st.floats(allow_nan=False) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
)


@pytest.mark.slow
@given(st.dictionaries(st.text(max_size=4), VALUES, min_size=1))
def test_fused_line_numbers_never_change_a_value(document):
    assert load_repaired(numbered(json.dumps(document, indent=2)).encode())[0] == document


@pytest.mark.parametrize(
    "text", ['Title\n{\n"list": [\n{\n"content": "<a>"\n}', '{"a": 1}\n{"a": 2}', '"list": [\n{\n"a": 1\n}']
)
def test_a_part_of_a_damaged_file_is_not_taken_for_the_whole(text):
    with pytest.raises(UnreadableError):
        load_repaired(text.encode())
