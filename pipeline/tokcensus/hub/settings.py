"""What the environment says about reaching the Hub: endpoint, token, certificates and proxy."""

import contextlib
import functools
import ssl
from urllib.request import getproxies, proxy_bypass

import httpx2
from huggingface_hub import constants, get_token
from yarl import URL

from tokcensus.errors import TokcensusError
from tokcensus.hub.errors import StopCrawlError

TRY_THE_DEMO = "`make demo` (or `tokcensus demo`) runs without a network."


def configured_endpoint() -> str:
    if constants.HF_HUB_OFFLINE:
        raise TokcensusError(f"HF_HUB_OFFLINE is set, so the Hub cannot be asked. {TRY_THE_DEMO}")
    return constants.ENDPOINT


def parse_endpoint(endpoint: str) -> URL:
    with contextlib.suppress(ValueError):
        if (url := URL(endpoint)).scheme in ("http", "https") and url.host:
            return url
    raise TokcensusError("HF_ENDPOINT is not an http:// or https:// address")


def configured_token() -> str | None:
    """The token as of now. huggingface_hub renews one that is about to expire when it is asked."""
    if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN:
        return None
    try:
        return get_token()
    except Exception as error:  # a token file or an OIDC exchange, whose errors share no class
        raise StopCrawlError(f"cannot get the Hub token: {error}") from None


def trusted_certificates() -> ssl.SSLContext:
    """As the latest huggingface_hub has them, whose client is an httpx2 one with the default context."""
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        raise TokcensusError(f"cannot read the certificates that SSL_CERT_FILE names: {error}") from None


@functools.cache
def proxy_for(scheme: str, host: str) -> str | None:
    """aiohttp's own look-up costs two thread hops a request, skips ALL_PROXY and adds logins from .netrc."""
    proxies = getproxies()
    setting = scheme if proxies.get(scheme) else "all"
    address = None if proxy_bypass(host) else proxies.get(setting)
    if address and address.lower().startswith("socks") and "://" in address:
        raise StopCrawlError(
            f"{setting.upper()}_PROXY names a SOCKS proxy, which tokcensus cannot use; "
            f"set {scheme.upper()}_PROXY to an HTTP proxy, or add {host} to NO_PROXY"
        )
    return address if address is None or "://" in address else f"http://{address}"
