"""The Hub's model listing, one repo's metadata, and its file tree, read as raw JSON.

Rows are read field by field, since one odd value must not end a walk over millions.
"""

import re
from collections.abc import AsyncIterator
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
from yarl import URL

from tokcensus.files.json_text import JsonObject, as_int, as_list, as_object, as_text
from tokcensus.files.names import is_of_interest
from tokcensus.files.records import Repo
from tokcensus.hub.client import FIRST_CONTACT, LISTING, HubClient, Page, quoted_path
from tokcensus.hub.errors import EmptyRepoError, RefusedError, TransientError

PAGE_SIZE = 1000
_SMALLEST_PAGE = 100
_MAX_TREE_PAGES = 200
# Far above any real count, and low enough that the sum over the whole Hub fits 64 bits.
_MAX_DOWNLOADS = 10**12
_EXPAND = (
    "sha",
    "siblings",
    "tags",
    "config",
    "gated",
    "disabled",
    "private",
    "createdAt",
    "downloads",
    "baseModels",
)
# The listing has a repo's task among its tags. The last ones come with the architecture, and say the least.
_TASKS = (
    *("translation", "summarization", "token-classification", "text-classification", "image-classification"),
    *("document-question-answering", "visual-question-answering", "question-answering"),
    *("automatic-speech-recognition", "text-to-speech", "text-to-audio", "text-to-image", "image-to-text"),
    *("image-text-to-text", "fill-mask", "text2text-generation", "text-generation", "feature-extraction"),
)
_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class RemoteFile(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    object_id: str | None = None
    size: int | None = None


class Listed(msgspec.Struct):
    """A repo as the Hub describes it. `files` has only those that can bear on a tokenizer."""

    repo: Repo
    hub_id: str | None = None
    wanted_revision: str | None = None
    # None where the Hub's list is missing or may be cut short.
    files: dict[str, RemoteFile] | None = None
    # What a list holds that is so long that it may be cut short.
    cut_files: dict[str, RemoteFile] | None = None
    tags: list[str] = []
    model_type: str | None = None
    is_disabled: bool = False

    @property
    def is_bare(self) -> bool:
        """No commit and no file: the repo is empty, or the endpoint ignores `expand`."""
        return self.repo.revision is None and self.files is None and self.cut_files is None


class ListingPage(NamedTuple):
    rows: list[Listed]
    rows_without_id: int
    next_url: URL | None


def listing_url(client: HubClient, tag: str | None, top: int | None, author: str | None = None) -> URL:
    """By downloads for a top N; otherwise by creation, the one order that cannot skip rows."""
    query = [("filter", tag)] if tag else []
    query += [("author", author)] if author else []
    query += [("sort", "createdAt"), ("direction", "1")] if top is None else [("sort", "downloads")]
    query.append(("limit", str(min(top or PAGE_SIZE, PAGE_SIZE))))
    return client.url("api/models").with_query([*query, *(("expand[]", name) for name in _EXPAND)])


async def probe_listing(client: HubClient) -> None:
    """A cheap first request, so that a dead or refusing endpoint shows within seconds."""
    try:
        await client.get_json(client.url("api/models?limit=1"), FIRST_CONTACT)
    except TransientError as error:
        raise client.unreachable(str(error)) from None


async def listing_page(client: HubClient, url: URL, found_by: str) -> ListingPage:
    failures = 0

    async def attempt() -> Page:
        nonlocal url, failures
        try:
            return _checked(client, url, await client.get_json_once(url, LISTING))
        except TransientError:
            failures += 1
            size = url.query.get("limit", "")
            if failures > 1 and size.isdecimal() and int(size) > _SMALLEST_PAGE:
                url = url.update_query(limit=max(int(size) // 2, _SMALLEST_PAGE))  # deep pages time out
            raise

    page = await client.retrying(attempt, LISTING)
    rows = [listed for row in page.document if (listed := read_row(as_object(row), found_by))]
    return ListingPage(rows, len(page.document) - len(rows), page.next_url)


async def describe_repo(client: HubClient, listed: Listed) -> Listed:
    revision = f"/revision/{quote(listed.wanted_revision, safe='')}" if listed.wanted_revision else ""
    url = client.url(f"api/models/{quoted_path(listed.repo.repo_id)}{revision}?blobs=true")
    try:
        row = as_object((await client.get_json(url)).document)
    except RefusedError as error:
        if error.http_status == 404 and error.status == "failed":
            raise RefusedError("gone", "no such repo or revision (HTTP 404)", 404) from None
        raise
    described = read_row({"id": listed.repo.repo_id} | row, listed.repo.found_by)
    if described:  # even if no more comes of it
        listed.repo.is_private = described.repo.is_private
    if described and described.is_bare and "id" in row:
        raise EmptyRepoError
    if described is None or described.repo.revision is None:
        raise RefusedError("failed", "the endpoint named no commit for it")
    described.wanted_revision = listed.wanted_revision
    return described


async def read_tree(client: HubClient, repo: Repo) -> dict[str, RemoteFile]:
    files, is_empty = {}, True
    async for entry in _tree_entries(client, repo):
        is_empty = False
        if entry.get("type") != "directory" and (path := _known_path(entry.get("path"))):
            large = as_object(entry.get("lfs"))
            files[path] = RemoteFile(
                object_id((large or entry).get("oid")), as_int((large or entry).get("size"))
            )
    if is_empty:
        raise EmptyRepoError
    return files


async def folder_listing(client: HubClient, repo: Repo, subfolder: str) -> list[str]:
    """The names of all that a folder holds, known or not."""
    paths = [as_text(entry.get("path")) or "" async for entry in _tree_entries(client, repo)]
    return [name for folder, _, name in (path.rpartition("/") for path in paths) if folder == subfolder]


def object_id(value: object) -> str | None:
    """A git or LFS content id, as a tree, a sibling or an ETag spells it."""
    text = value.removeprefix("W/").strip('"') if isinstance(value, str) else ""
    return text if _OBJECT_ID.fullmatch(text) else None


def read_row(row: JsonObject, found_by: str) -> Listed | None:
    repo_id = as_text(row.get("id"))
    if not repo_id:
        return None
    tags = [text for tag in as_list(row.get("tags")) if (text := as_text(tag))]
    config = as_object(row.get("config"))
    siblings = as_list(row.get("siblings"))
    downloads = as_int(row.get("downloads"))
    repo = Repo(
        repo_id,
        found_by,
        revision=as_text(row.get("sha")) or None,
        downloads=downloads if downloads is not None and 0 <= downloads < _MAX_DOWNLOADS else None,
        created_at=as_text(row.get("createdAt")),
        license=next((tag.removeprefix("license:") for tag in tags if tag.startswith("license:")), None),
        base_model=_base_model(row, config, tags),
        is_private=row.get("private") is True,
        is_gated=bool(row.get("gated")),
        task=as_text(row.get("pipeline_tag")) or next((task for task in _TASKS if task in tags), None),
    )
    return Listed(
        repo,
        hub_id=as_text(row.get("_id")),
        # The Hub empties or cuts long lists without a word.
        files=_sibling_files(siblings) if 0 < len(siblings) < PAGE_SIZE else None,
        cut_files=_sibling_files(siblings) if len(siblings) >= PAGE_SIZE else None,
        tags=tags,
        model_type=as_text(config.get("model_type")),
        is_disabled=row.get("disabled") is True,
    )


def _checked(client: HubClient, url: URL, page: Page) -> Page:
    if not isinstance(page.document, list):
        raise TransientError("the reply was not a list")
    if page.next_url is not None and not client.is_hub(page.next_url):
        # Mirrors pass on the Hub's own links. The cursor is ours to use; the other host is not.
        return Page(page.document, url.with_query(page.next_url.query))
    return page


async def _tree_entries(client: HubClient, repo: Repo) -> AsyncIterator[JsonObject]:
    url = client.url(
        f"api/models/{quoted_path(repo.repo_id)}/tree/{quoted_path(repo.revision or '')}?recursive=true"
    )
    paths: set[str | None] = set()
    for _ in range(_MAX_TREE_PAGES):
        page = _checked(client, url, await client.get_json(url))
        count_before = len(paths)
        for entry in map(as_object, page.document):
            paths.add(as_text(entry.get("path")))
            yield entry
        if page.next_url is None:
            return
        if len(paths) == count_before:
            raise TransientError("the pages of its file tree bring no new entries")
        url = page.next_url
    raise RefusedError("too_large", f"its file tree is over the limit of {_MAX_TREE_PAGES} pages")


def _known_path(value: object) -> str | None:
    is_wanted = (
        isinstance(value, str) and is_of_interest(value) and {"", ".", ".."}.isdisjoint(value.split("/"))
    )
    return as_text(value) if is_wanted else None


def _sibling_files(siblings: list[Any]) -> dict[str, RemoteFile]:
    files = {}
    for sibling in map(as_object, siblings):
        if path := _known_path(sibling.get("rfilename")):
            large = as_object(sibling.get("lfs"))
            content_id = object_id(large.get("sha256") if large else sibling.get("blobId"))
            files[path] = RemoteFile(content_id, as_int(sibling.get("size")))
    return files


def _base_model(row: JsonObject, config: JsonObject, tags: list[str]) -> str | None:
    declared = row.get("baseModels")
    models = as_list(as_object(declared).get("models")) or as_list(declared)
    candidates = [
        *(as_object(model).get("id", model) for model in models),
        as_object(config.get("peft")).get("base_model_name_or_path"),
        *(tag.rpartition(":")[2] for tag in tags if tag.startswith("base_model:")),
    ]
    return next(filter(None, map(as_text, candidates)), None)
