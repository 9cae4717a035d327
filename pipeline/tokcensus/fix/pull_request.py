"""The command and the description for a pull request on the Hub. Nothing here uploads."""

import glob
import posixpath
from collections.abc import Sequence
from pathlib import Path

from tokcensus.fix.result import FixedTokenizer, PullRequest
from tokcensus.hub.upload_command import upload_command
from tokcensus.sources.target import Location


def pull_request(where: Location, results: Sequence[FixedTokenizer], out: Path) -> PullRequest | None:
    """For the results of one repo, the first of which is from `where`. None if the repo has no owner."""
    root = str(out.joinpath(*where.place.parts[: len(where.place.parts) - len(Path(where.subfolder).parts)]))
    paths = dict.fromkeys(
        posixpath.normpath(posixpath.join(r.subfolder, n)) for r in results for n in r.diffs
    )
    title = f"Make the tokenizer behave alike under transformers {results[0].proof.builds_in_words}"
    if not any(result.has_proof for result in results):
        title = "Give the model the tokenizer's special ids"
    options = [
        *(word for path in paths for word in ("--include", glob.escape(path))),
        "--commit-message",
        title,
    ]
    folders = [f"./{root}" if root.startswith("-") else root, "."]
    command = upload_command(where.hub_name or "", where.ref, folders, options)
    return PullRequest(command, title, "\n\n".join(map(_description, results))) if command else None


def _description(result: FixedTokenizer) -> str:
    lines = [f"In {result.subfolder}:"] if result.subfolder else []
    lines += (
        f"- {e.summary}{' (on purpose, this changes its behaviour)' * e.is_unsafe}." for e in result.edits
    )
    if result.has_proof and (reference := result.reference):
        lines.append(
            f"Under transformers {result.proof.builds_in_words}, it gives the ids and decoded text "
            f"of {reference.transformers} on {result.proof.texts:,} texts. "
            f"It is the reference: {reference.reason}."
        )
        uncovered = (*result.faults, *result.leftovers)
        lines += (f"Not covered, under {d.transformers}: {d.aspect}; {d.detail}." for d in uncovered)
    return "\n".join([*lines, *result.costs])
