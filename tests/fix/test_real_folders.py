"""Repairs all the real folders in ../shared. It takes several minutes."""

import csv
import re
import shutil
import tarfile

import pytest

from tests.fix.helpers import NEW, OLD, by_name, contents, observed
from tests.helpers import SHARED, call_json, needs_shared

pytestmark = [
    needs_shared,
    pytest.mark.slow,
]


def is_troubled(row):
    outcomes = {row["outcome_v4"], row["outcome_v5"]}
    return row["ids_change"] in ("edge cases", "ordinary text") or outcomes == {"works", "fails"}


def test_troubled_folders_keep_the_promise_and_none_comes_out_worse(tmp_path):
    given, out = tmp_path / "in", tmp_path / "out"
    for name in ("corpus", "behaviour"):
        with tarfile.open(SHARED / name / "folders.tar.xz") as archive:
            archive.extractall(given, filter="data")
    for name in ("faults", "reports"):
        shutil.rmtree(given / name)
    with (SHARED / "behaviour/expected.tsv").open() as file:
        troubled = {row["folder"] for row in csv.DictReader(file, delimiter="\t") if is_troubled(row)}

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
        if behaviour(OLD, out / name) == behaviour(NEW, out / name):
            kept.add(name)
    for name in (name for name, row in results.items() if row["status"] == "sound"):
        assert contents(out / name).items() <= contents(given / name).items()
    with_class = [name for name in troubled & kept if results[name]["keeps_class"]]
    print(f"{len(troubled & kept)} of {len(troubled)} keep the promise, {len(with_class)} with their class.")
    print("Missed:", sorted(troubled - kept), "Edited besides:", sorted(set(edited) - troubled))
    # A repair that would lose a listed token, or pass on a loss of text, is rightly refused.
    refused = {
        name for name in troubled if re.search("lose no token|loses text", results[name]["reason"] or "")
    }
    print("Refused:", sorted(refused))
    assert len(refused) <= 2
    assert len(troubled & kept) >= 0.95 * len(troubled - refused)
