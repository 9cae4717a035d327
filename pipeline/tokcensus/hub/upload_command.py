"""Builds the `hf upload` line that sends edits to the revision that they are of. It uploads nothing."""

import re
import shlex
from collections.abc import Sequence

_COMMIT = re.compile(r"(?=.*[a-f])(?=.*\d)[0-9a-f]{7,40}|\d{40}")
NO_OWNER = (
    "{name} is an old name with no owner, and `hf upload` would create a new repo; fix it as OWNER/{name}"
)


def upload_command(
    hub_name: str, revision: str, arguments: Sequence[str], options: Sequence[str] = ()
) -> str | None:
    """`arguments` are the local path and the path in the repo. None for a name with no owner."""
    if "/" not in hub_name:
        return None
    commands, target = [], ["--create-pr", *(["--revision", revision] * (revision != "main"))]
    if revision.startswith("refs/pr/"):
        target = ["--revision", revision]
    elif _COMMIT.fullmatch(revision):  # a pull request needs a branch, so one is begun at that commit
        branch = f"tokenizer-fix-{revision[:7]}"
        commands.append(["hf", "repos", "branch", "create", hub_name, branch, "--revision", revision])
        target = ["--revision", branch]
    commands.append(["hf", "upload", hub_name, *arguments, *target, *options])
    return " && ".join(map(shlex.join, commands))
