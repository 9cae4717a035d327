"""Fetches an export from a Hub dataset into huggingface_hub's cache."""

import re
from pathlib import Path
from urllib.parse import unquote

from huggingface_hub import constants, errors, hf_hub_download

from tokcensus.errors import TokcensusError
from tokcensus.store.exports import CONTENTS, Export, read_contents

# As in huggingface_hub, only its own refs may have slashes that are not escaped. A pasted URL has /tree/.
_ADDRESS = re.compile(
    r"datasets/(?P<repo>[^/@]+/[^/@]+)(?:(?:@|/tree/)(?P<revision>refs/(?:pr|convert)/[^/]+|[^/]+))?"
    r"(?:/(?P<folder>.*?))?/*"
)
# The first that fits names the cause.
_CAUSES = {
    errors.GatedRepoError: "it is gated; ask for access, and set HF_TOKEN",
    errors.RepositoryNotFoundError: "there is no such dataset, or it needs a token that may read it",
    errors.RevisionNotFoundError: "it has no such revision",
    errors.LocalEntryNotFoundError: "the Hub could not be asked, and it is not in the cache",
    errors.EntryNotFoundError: "it has no {name}, so it is not a whole export of tokcensus",
}


def fetch_export(address: str) -> Export:
    """Only the tables that queries read are fetched, and all at one commit."""
    if not (match := _ADDRESS.fullmatch(address)):
        raise TokcensusError(
            f"hf://{address} is not of the form hf://datasets/OWNER/NAME[@REVISION][/FOLDER]"
        )
    folder = match["folder"] or None

    def fetch(name: str, revision: str | None) -> Path:
        try:
            return Path(
                hf_hub_download(match["repo"], name, subfolder=folder, repo_type="dataset", revision=revision)
            )
        except Exception as error:  # each major version of huggingface_hub has another HTTP library
            raise TokcensusError(f"cannot open hf://{address}: {_cause(error, name)}") from None

    listed = fetch(CONTENTS, match["revision"] and unquote(match["revision"]))
    contents = read_contents(listed)
    # The cache keeps each commit's files in a folder of that name.
    commit = listed.parents[len(Path(folder or "").parts)].name
    for table in contents.tables:
        fetch(table.name, commit)
    page = f"{constants.ENDPOINT}/datasets/{match['repo']}/tree/{commit}/{folder or ''}"
    return Export(listed.parent, contents, page.rstrip("/"))


def _cause(error: Exception, name: str) -> str:
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    if (
        response is not None
        and response.status_code in (401, 403)
        and not isinstance(error, errors.GatedRepoError)
    ):
        return _CAUSES[errors.RepositoryNotFoundError]
    known = (cause.format(name=name) for kind, cause in _CAUSES.items() if isinstance(error, kind))
    return next(known, " ".join(str(error).split()))
