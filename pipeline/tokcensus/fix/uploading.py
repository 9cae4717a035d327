"""The command and the description for a pull request on the Hub. Nothing here uploads."""

import glob
import posixpath
from collections.abc import Sequence
from pathlib import Path

from tokcensus.fix.outcome import Repair
from tokcensus.hub.upload_command import upload_command

_TITLE = "Make the tokenizer behave alike under transformers 4 and 5"


def pull_request(repairs: Sequence[Repair], out: Path) -> dict[str, str] | None:
    """`repairs` are those of one repo, which are or will be in `out`. None if it has no name to upload to."""
    where = repairs[0].subject.where
    root = out.joinpath(*where.place.parts[: len(where.place.parts) - len(Path(where.subfolder).parts)])
    paths = dict.fromkeys(
        posixpath.normpath(posixpath.join(repair.subject.where.subfolder, name))
        for repair in repairs
        for name in repair.changed_names
    )
    options = [
        *(word for path in paths for word in ("--include", glob.escape(path))),
        "--commit-message",
        _TITLE,
    ]
    command = upload_command(where.hub_name or "", where.ref, [_as_argument(root), "."], options)
    description = "\n\n".join(map(_description, repairs))
    return {"command": command, "title": _TITLE, "description": description} if command else None


def _as_argument(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def _description(repair: Repair) -> str:
    lines = [f"In {repair.subject.where.subfolder}:"] if repair.subject.where.subfolder else []
    lines += (
        f"- {edit.summary}{' (on purpose, this changes its behaviour)' * edit.is_unsafe}."
        for edit in repair.edits
    )
    if repair.status == "unproved":
        lines.append("This was worked out from the files alone, and no real load has confirmed it.")
    elif repair.status == "repaired" and repair.reference:
        lines.append(
            f"Under transformers {' and '.join(repair.builds)}, it gives the ids and decoded text "
            f"of {repair.reference.transformers} on {repair.text_count} texts. It is the reference: "
            f"{repair.reference.reason}."
        )
        lines += (
            f"Not covered, under {gap.transformers}: {gap.aspect}; {gap.detail}." for gap in repair.leftovers
        )
    return "\n".join([*lines, *repair.costs[:2]])
