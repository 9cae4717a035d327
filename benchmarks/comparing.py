"""`compare` on large vocabularies, against two runs of `check`."""

import functools
import json
import statistics
import string
import sys
from itertools import islice, product
from pathlib import Path

from benchmarks.measure import report, timed
from tests.helpers import JSON, cache_without_results, write_folder
from tests.queries.pipelines import BYTES, adding, with_model
from tokcensus.demo.builders import Files

_TOKENS = 150_000


def _byte_pairs(*, is_swapped: bool) -> Files:
    ids = dict(BYTES[JSON]["model"]["vocab"])
    spellings = (map("".join, product(string.ascii_lowercase, repeat=length)) for length in (2, 3, 4))
    pieces = list(
        islice((piece for group in spellings for piece in group if piece not in ids), _TOKENS - len(ids))
    )
    ids |= {piece: len(ids) + offset for offset, piece in enumerate(pieces)}
    if is_swapped:
        ids["the"], ids["and"] = ids["and"], ids["the"]
    merges = [*BYTES[JSON]["model"]["merges"], *(f"{piece[:-1]} {piece[-1]}" for piece in pieces)]
    return with_model(BYTES, vocab=ids, merges=merges)


def compare(scratch: Path) -> None:
    """Each run has a cache with the builds and no results."""
    base = _byte_pairs(is_swapped=False)
    a = write_folder(scratch / "base", base)
    others = {"extends": adding(base, "<tag>"), "differs": _byte_pairs(is_swapped=True)}
    for verdict, files in others.items():
        b, rounds = write_folder(scratch / verdict, files), []
        for number in range(3):
            (own := scratch / f"{verdict}-{number}").mkdir()
            run = functools.partial(
                timed, sys.executable, "-m", "tokcensus", TOKCENSUS_CACHE=cache_without_results(own)
            )
            checks = run("check", a).seconds + run("check", b).seconds
            of_files = run("check", a, "--no-verify").seconds + run("check", b, "--no-verify").seconds
            compared = run("compare", a, b, "--format", "json")
            assert json.loads(compared.output)["verdict"] == verdict
            rounds.append((compared.seconds, checks, of_files))
        seconds, checks, of_files = map(statistics.median, zip(*rounds, strict=True))
        report(
            f"`compare`, {_TOKENS:,} tokens, where the verdict is `{verdict}`",
            f"{seconds / checks:.2f}x the time of two checks ({seconds:.1f} s against {checks:.1f} s), "
            f"and {seconds / of_files:.2f}x that of two with --no-verify",
            "at most 1.5x",
            seconds <= 1.5 * checks,
        )
