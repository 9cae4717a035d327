import csv
import io
import json

import pytest

from tokcensus.cli.options import TableFormat
from tokcensus.cli.output import print_rows


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("tokcensus.cli.output._BATCH_ROWS", 2)


@pytest.mark.parametrize("count", range(6))
def test_json_in_batches_is_the_text_of_the_whole_list(capsys, count):
    records = [{"n": n, "tags": ["合計\n]", []]} for n in range(count)]
    print_rows(["n", "tags"], (list(record.values()) for record in records), TableFormat.json)
    assert capsys.readouterr().out == json.dumps(records, indent=2) + "\n"


@pytest.mark.parametrize("form", TableFormat)
def test_rows_are_printed_before_the_last_is_read(capsys, form):
    def rows():
        yield from [["early"]] * 4
        raise LookupError

    with pytest.raises(LookupError):
        print_rows(["a"], rows(), form)
    assert capsys.readouterr().out.count("early") == 4


def test_a_table_takes_its_widths_from_the_first_rows_and_cuts_no_later_one(capsys):
    print_rows(["a", "n"], [["xx", 1], ["x", 22], ["longer", 3], ["x", 4]], TableFormat.table)
    assert capsys.readouterr().out == "a    n\n--  --\nxx   1\nx   22\nlonger   3\nx    4\n"


def test_a_nested_csv_cell_is_json_with_nothing_hidden(capsys):
    token = "合\u202e\x7f\x85\x1b\u200b\\"
    print_rows(["list", "struct"], [[[token], {token: [token]}]], TableFormat.csv)
    _, cells = csv.reader(io.StringIO(capsys.readouterr().out))
    assert cells[0] == r'["合\u202e\u007f\u0085\u001b\u200b\\"]'
    assert cells[1].isprintable()
    assert [json.loads(cell) for cell in cells] == [[token], {token: [token]}]
