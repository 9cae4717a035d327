import pytest

from tokcensus.errors import TokcensusError
from tokcensus.verify.samples import read_texts


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", b"\xef\xbb\xbf one \r\n\r\ntwo\ntwo\n", [" one ", "two"]),
        ("a.txt", "søt\n".encode("utf-16"), ["søt"]),
        ("a.json", b'["a\\nb", ""]', ["a\nb", ""]),
        ("a.jsonl", b'{"text": "a"}\n"b"\n', ["a", "b"]),
    ],
)
def test_texts_are_read_as_written(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content)
    assert read_texts(tmp_path / name) == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", None, "No such file"),
        ("a.txt", b"\n\n", "is empty"),
        ("a.txt", b"caf\xe9", "not UTF-8"),
        ("a.txt", b"PK\x03\x04\x00\x00", "binary"),
        ("a.json", b"[", "not valid JSON"),
        ("a.jsonl", b'{"label": 1}', "must list strings"),
    ],
)
def test_an_unreadable_file_gets_one_line(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(TokcensusError, match=rf"^[^\n]*{name}[^\n]*{cause}[^\n]*$"):
        read_texts(tmp_path / name)
