import pytest

from tokcensus.comparison.user_texts import read_texts
from tokcensus.errors import TokcensusError


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", b"\xef\xbb\xbf one \r\n\r\ntwo\ntwo\n", [" one ", "two", "two"]),
        ("a.txt", "søt\n".encode("utf-16"), ["søt"]),
        ("a.json", b'["a\\nb", ""]', ["a\nb", ""]),
        ("a.jsonl", b'{"text": "a"}\n"b"\n', ["a", "b"]),
        ("a.ndjson", b'{"text": "caf\\u00e9\\nx"}\n   \n"b"', ["café\nx", "b"]),
        ("a.csv", b'id,text\r\n1,"Hello, world"\r\n\r\n2,"two\r\nlines"\r\n', ["Hello, world", "two\nlines"]),
        ("a.csv", b"My texts;\nText;n\n a, b;1\n;\n", [" a, b"]),
        ("a.csv", b"text\na, b\n", ["a, b"]),
        ("a.tsv", b"text\tlabel\na, b\t1\n", ["a, b"]),
    ],
)
def test_texts_are_read_as_written(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content)
    assert [record.text for record in read_texts(tmp_path / name)] == expected


def test_a_row_keeps_its_line_and_every_cell(tmp_path):
    (tmp_path / "a.csv").write_text('Title\nid, Text ,id,\n1,"a\nb",x,y\n\n2,,z,\n')
    assert read_texts(tmp_path / "a.csv") == [
        (3, "a\nb", {"id": "1", "text": "a\nb", "column 3": "x", "column 4": "y"}),
        (6, "", {"id": "2", "text": "", "column 3": "z", "column 4": ""}),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", None, "No such file"),
        ("a.txt", b"\n\n", "is empty"),
        ("a.txt", b"caf\xe9", "not UTF-8"),
        ("a.txt", b"PK\x03\x04\x00\x00", "binary"),
        ("a.json", b"[", "not valid JSON"),
        ("a.jsonl", b'{"label": 1}', "must list strings"),
        ("a.jsonl", b'"a"\n\n{"text": "c",}\n', "line 3 is not valid JSON"),
        ("a.csv", b"prompt,type\na,image\nb,text\nc,image\n", "no column named text"),
        ("a.csv", b"id,sentence\n1,a\n", "no column named text"),
        ("a.csv", b"id,text\n1,a\n2,b, c\n", "line 3 is not a row"),
        ("a.csv", b'id,text\n1,"a\n2,b\n', "check its quotes"),
    ],
)
def test_an_unreadable_file_gets_one_line(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(TokcensusError, match=rf"^[^\n]*{name}[^\n]*{cause}[^\n]*$"):
        read_texts(tmp_path / name)
