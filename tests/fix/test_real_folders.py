"""Repairs the real folders in ../shared."""

import csv
import shutil
import tarfile

import pytest

from tests.fix.helpers import by_name, contents, observed, versions
from tests.helpers import SHARED, call_json, needs_shared

pytestmark = [
    needs_shared,
    pytest.mark.slow,
]
# docs/accuracy.md gives the reason for each.
MISSED = ("real/AIRC-KETI/", "real/kostyabuh/", "real/nihonjinyamada/", "wide/jlab-nlp/")
EDITED_BESIDES = ("wide/ChengPENG-wolf/", "wide/SignLanguage2Speech/", "wide/fishaudio/")


def is_changing(row):
    outcomes = {row["outcome_v4"], row["outcome_v5"]}
    return row["ids_change"] in ("edge cases", "ordinary text") or outcomes == {"works", "fails"}


def test_changing_folders_keep_the_promise_and_none_comes_out_worse(tmp_path, some_of):
    unpacked, given, out = tmp_path / "all", tmp_path / "in", tmp_path / "out"
    for name in ("corpus", "behaviour"):
        with tarfile.open(SHARED / name / "folders.tar.xz") as archive:
            archive.extractall(unpacked, filter="data")
    with (SHARED / "behaviour/expected.tsv").open() as file:
        by_folder = {row["folder"]: row for row in csv.DictReader(file, delimiter="\t")}
    expected = [by_folder[name] for name in some_of(by_folder)]
    for row in expected:
        shutil.copytree(unpacked / row["folder"], given / row["folder"])
    changing = {row["folder"] for row in expected if is_changing(row)}
    stable = {row["folder"] for row in expected if row["ids_change"] == "none"}
    old, new = versions()

    results = by_name(call_json("fix", given, "--out", out, code=2))
    edited = [name for name, row in results.items() if row["edits"]]
    seen = observed([side / name for name in edited for side in (given, out)])

    def behaviour(version, folder):
        return [(seen[version][folder] or {}).get(key) for key in ("ids", "decoded")]

    kept = set()
    for name in edited:
        reference = results[name]["reference"]["transformers"]
        for key in ("ids", "decoded", "inputs", "padding_side", "chat_template", "processor"):
            assert seen[reference][out / name][key] == seen[reference][given / name][key], (name, key)
        if behaviour(old, out / name) == behaviour(new, out / name):
            kept.add(name)
    for name in (name for name, row in results.items() if row["status"] == "sound"):
        assert contents(out / name).items() <= contents(given / name).items()
    with_class = [name for name in changing & kept if results[name]["keeps_class"]]
    print(f"{len(changing & kept)} of {len(changing)} keep the promise, {len(with_class)} with their class.")
    print("Missed:", sorted(changing - kept), "Edited besides:", sorted(set(edited) - changing))
    print(f"{len(stable - set(edited))} of {len(stable)} that give the same ids are left alone.")
    assert changing & kept
    assert [name for name in changing - kept if not name.startswith(MISSED)] == []
    assert [name for name in stable.intersection(edited) if not name.startswith(EDITED_BESIDES)] == []
