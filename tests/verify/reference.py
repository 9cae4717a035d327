"""Holds the timelines of `verify` against ../shared/releases/expected.tsv."""

import csv
from collections import Counter
from itertools import combinations

from tests.helpers import SHARED

# What the reference shows, and what may be said of it. A wider set of texts may rightly find more.
ALLOWED = {
    "ordinary text": {"ordinary text"},
    "edge cases": {"edge cases", "ordinary text"},
    "none": {"none", "ties", "edge cases", "ordinary text"},
    "broken": {"broken"},
    "fixed": {"fixed"},
    "fails": {"fails"},
}
# The reference has a failure where the load says nothing of the tokenizer itself.
DOUBTS = ("is a Git LFS pointer", "remote code is never run")


def expected_cells():
    with (SHARED / "releases/expected.tsv").open() as file:
        return {row.pop("folder"): row for row in csv.DictReader(file, delimiter="\t")}


def shown(first, cell):
    worked, works = (side not in ("fails", "stub") for side in (first, cell))
    if not (worked and works):
        return "broken" if worked else "fixed" if works else "fails"
    return "ordinary text" if first[0] != cell[0] else "edge cases" if first != cell else "none"


def held_against_reference(result):
    """Counts the cells by what the reference and `verify` say, and lists those on which they disagree."""
    expected, builds, tally, wrong = expected_cells(), result["compared"]["builds"], Counter(), []
    for row in result["tokenizers"]:
        cells = {build: cell for build, cell in expected[row["repo_id"]].items() if cell != "?"}
        spans = {
            build: span
            for span in row["timeline"]
            for build in builds[builds.index(span["first"]) : builds.index(span["last"]) + 1]
        }
        for build, cell in cells.items():
            wanted, said = (
                shown(cells[builds[0]], cell),
                spans[build]["ids_change"] or spans[build]["verdict"],
            )
            tally[wanted, said] += 1
            is_doubt = said == "unknown" and any(doubt in spans[build]["cause"] for doubt in DOUBTS)
            if said not in ALLOWED[wanted] and not (is_doubt and cells[builds[0]] == "fails"):
                wrong.append((row["repo_id"], build, wanted, said))
        for one, other in combinations(cells, 2):
            if (
                cells[one] != cells[other]
                and spans[one] is spans[other]
                and spans[one]["verdict"] != "unknown"
            ):
                wrong.append((row["repo_id"], one, "in one span with", other))
    return tally, wrong
