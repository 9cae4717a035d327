"""The Hub's replies: listing, metadata, trees and files."""

import re
from urllib.parse import quote, unquote

from aiohttp import web

EXPANDABLE = {"sha", "siblings", "tags", "config", "gated", "disabled", "private", "createdAt", "downloads"}
EXPANDABLE |= {"baseModels", "author", "lastModified", "library_name", "likes"}
FINE_GRAINED_REFUSAL = "Please enable access to public gated repositories in your fine-grained token settings"
_INFO = re.compile(r"/api/models/([^/]+(?:/[^/]+)??)(?:/(revision|tree)/([^/]+)/?)?")
_CACHE = re.compile(r"/api/resolve-cache/models/([^/]+(?:/[^/]+)??)/([0-9a-f]{40})/(.+)")
# A dataset is a repo whose id begins with "datasets/".
_RESOLVE = re.compile(r"/((?:datasets/)?[^/]+(?:/[^/]+)??)/resolve/([^/]+)/(.+)")


def kind_of(path):
    if path == "/api/models":
        return "listing"
    if path.startswith("/cdn/"):
        return "cdn"
    if _CACHE.fullmatch(path):
        return "cache"
    if path.startswith("/api/"):
        return "tree" if "/tree/" in path else "info" if path.startswith("/api/models/") else "other"
    return "resolve"


def error(status, code=None, **headers):
    return web.Response(status=status, text="{}", headers=headers | ({"X-Error-Code": code} if code else {}))


def reply(hub, request, kind):
    has_token = request.headers.get("Authorization") == f"Bearer {hub.token}"
    if kind == "listing":
        return error(403) if hub.refuses_listing else _listing(hub, request, has_token)
    if kind == "cdn":
        return _large_file(hub, request)
    if request.path == "/api/whoami-v2":
        return web.json_response({"name": "tester"}) if has_token else error(401)
    # A revision's slashes stay escaped.
    path = unquote(request.rel_url.raw_path.replace("%2F", "%252F"))
    match = {"cache": _CACHE, "resolve": _RESOLVE}.get(kind, _INFO).fullmatch(path)
    if match is None:
        return error(404)
    if match[1] in hub.renamed:
        return error(307, Location=request.path_qs.replace(match[1], hub.renamed[match[1]], 1))
    repo = hub.repos.get(match[1])
    if repo is None or (repo.private and not has_token):
        return error(404, "RepoNotFound") if has_token else error(401)
    if repo.disabled:
        return error(403, **{"X-Error-Message": "Access to this resource is disabled."})
    if (match[2] if kind in ("cache", "resolve") else match[3]) not in (
        None,
        "main",
        repo.sha,
        *(quote(ref, safe="") for ref in repo.refs),
    ):
        return error(404, "RevisionNotFound")
    if kind == "info":
        return web.json_response(repo.row(blobs="blobs" in request.query and not hub.is_plain))
    if kind == "tree":
        return error(403) if hub.is_plain else _page(hub, request, repo.tree(), 1000, dict)
    if repo.gated and has_token and hub.is_token_fine_grained:
        return error(403, **{"X-Error-Message": FINE_GRAINED_REFUSAL})
    if repo.gated and not (has_token and hub.approves_gated):
        return error(403 if has_token else 401, "GatedRepo")
    return _file(hub, request, repo, match[3], is_first_hop=kind == "resolve")


def _listing(hub, request, has_token):
    query = request.query
    expand = {*query.getall("expand", []), *query.getall("expand[]", [])}
    if expand - EXPANDABLE or (
        "direction" in query and query["direction"] == "1" and query.get("sort") != "createdAt"
    ):
        return error(400)
    tags = frozenset(tag for value in query.getall("filter", []) for tag in value.split(","))
    repos = [
        repo for repo in hub.repos.values() if tags.issubset(repo.tags) and (has_token or not repo.private)
    ]
    if "author" in query:
        repos = [repo for repo in repos if repo.id.startswith(f"{query['author']}/")]
    if query.get("sort") == "downloads":
        repos.sort(key=lambda repo: -repo.downloads)
    fields = {"_id", "id"} | (
        expand or (EXPANDABLE if "full" in query else {"tags", "downloads", "createdAt"})
    )
    repos = [repo for repo in repos for _ in range(hub.row_copies)]
    size = min(int(query.get("limit", 1000)), hub.page_size)
    return _page(hub, request, repos, size, lambda repo: {k: v for k, v in repo.row().items() if k in fields})


def _page(hub, request, items, size, as_row):
    epoch, _, offset = request.query.get("cursor", f"{hub.cursor_epoch}:0").partition(":")
    if epoch != str(hub.cursor_epoch):
        return error(400)
    stop = int(offset) + size
    link = request.rel_url.update_query(cursor=f"{epoch}:{stop}")
    headers = {"Link": f'<{hub.link_origin or hub.url}{link}>; rel="next"'} if stop < len(items) else {}
    return web.json_response([as_row(item) for item in items[int(offset) : stop]], headers=headers)


def _file(hub, request, repo, path, is_first_hop):
    content = repo.files.get(path)
    headers = {"X-Repo-Commit": repo.sha}
    if content is None:
        return error(404, "EntryNotFound", **headers)
    if hub.is_plain:
        return _body(hub, request, content, {})
    if not is_first_hop or hub.is_direct:
        return _body(hub, request, content, headers | {"ETag": f'"{content.oid}"'})
    headers["X-Linked-Etag"] = f'"{content.oid}"'
    if content.is_lfs:
        hub.large_files[content.oid] = content
        wanted = request.headers.get("Range") if hub.signs_ranges else None
        signed_range = f"Range={quote(wanted)}&" if wanted else ""
        location = f"{hub.cdn_url}/cdn/{content.oid}?{signed_range}Signature=a%2Fb~c"
        return error(302, Location=location, **headers, **{"X-Linked-Size": str(content.size)})
    return error(307, Location=quote(f"/api/resolve-cache/models/{repo.id}/{repo.sha}/{path}"), **headers)


def _large_file(hub, request):
    content = hub.large_files[request.path.removeprefix("/cdn/")]
    if content.is_lost:
        return web.Response(status=403, text="<Error><Code>AccessDenied</Code></Error>")
    if "Range" in request.query and request.query["Range"] != request.headers.get("Range"):
        return web.Response(status=403, text="Auth failed: invalid range")
    return _body(hub, request, content, {"ETag": f'"{"e" * 64}"'})


def _body(hub, request, content, headers):
    wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
    may_compress = "gzip" in request.headers.get("Accept-Encoding", "") and not content.is_lfs
    if request.method == "HEAD":
        return web.Response(headers=headers | {"Content-Length": str(content.size)})
    if wanted is None or may_compress or hub.ignores_range:
        return web.Response(body=content.read(), headers=headers)
    start, stop = int(wanted[1]), min(int(wanted[2] or content.size) + 1, content.size)
    if start >= content.size:
        return error(416)
    headers["Content-Range"] = f"bytes {start}-{stop - 1}/{content.size}"
    return web.Response(status=206, body=content.read(start, stop), headers=headers)
