"""Reads an error reply: whether to stop, to try again, or to give the repo a final status."""

import contextlib
import json
import re

import aiohttp

from tokcensus.escaping import shortened, storable
from tokcensus.files.json_text import as_object, as_text
from tokcensus.hub.errors import (
    FileGoneError,
    LinkRefusedError,
    RefusedError,
    RevisionGoneError,
    StopCrawlError,
    TransientError,
)

_BODY_BYTES = 4096
_STORAGE_CODE = re.compile(rb"<Code>(\w{1,40})</Code>")
_GATED = re.compile(r"\bgated\b", re.IGNORECASE)


async def read_refusal(response: aiohttp.ClientResponse, *, is_hub: bool, token: str | None) -> Exception:
    status, code = response.status, response.headers.get("x-error-code", "")
    said = f"HTTP {status} {code if code.isalnum() else ''}".strip()
    if status == 402:
        return StopCrawlError(f"the Hub's download allowance is spent ({said})")
    if status >= 500 or status == 408:
        return TransientError(said)
    body = await response.content.read(_BODY_BYTES)
    if not is_hub:
        if code or status not in (403, 404):
            return TransientError(said)
        # Only the code is kept, since the rest may repeat the link's signature.
        match = _STORAGE_CODE.search(body)
        is_web_page = match is None and b"<html" in body.lower()
        return LinkRefusedError(f"{said} {match[1].decode()}" if match else said, is_web_page=is_web_page)

    message = _message(response, body, token)
    quoted = f'{said}: "{message}"' if message else said
    # A fine-grained token is refused with no code, so only the wording shows the cause.
    if code == "GatedRepo" or (status == 403 and _GATED.search(message)):
        return RefusedError("gated", f"access has to be requested ({quoted})", status)
    if status == 451 or (status == 403 and "disabled" in message):
        return RefusedError("disabled", f"the Hub has disabled the repo ({said})", status)
    if code == "RevisionNotFound":
        return RevisionGoneError("gone", f"no such revision ({said})", status)
    if code == "EntryNotFound":
        return FileGoneError("failed", f"no such file ({said})", status)
    if status == 401 or code == "RepoNotFound":
        return RefusedError("gone", f"deleted, private or never existed ({said})", status)
    return RefusedError("failed", f"the endpoint refused ({quoted})", status)


def _message(response: aiohttp.ClientResponse, body: bytes, token: str | None) -> str:
    message = response.headers.get("x-error-message")
    if message is None:
        with contextlib.suppress(ValueError, RecursionError):
            message = as_text(as_object(json.loads(body)).get("error"))
    message = message or ""
    return shortened(storable(message.replace(token, "[token]") if token else message), 300)
