import ssl

import pytest
import trustme
from aiohttp import web

from tests.helpers import SPIECE, crawl, run_cli, statuses
from tests.hub_server import FakeRepo, in_lfs
from tokcensus.demo.builders import t5
from tokcensus.errors import TokcensusError


def repos(count):
    return [FakeRepo(f"o/m{n}", t5(count=n + 1)) for n in range(count)]


@pytest.mark.slow
def test_certificates_are_those_of_the_hub_client(serve, store, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(own := tmp_path / "own.pem")
    trustme.CA().cert_pem.write_to_path(other := tmp_path / "other.pem")
    hub = serve(FakeRepo("o/m", in_lfs(t5(slow=True), SPIECE)), tls=context)
    command = ("crawl", "--store", store)
    refused = run_cli(*command, hub=hub, code=2, SSL_CERT_FILE=str(other), REQUESTS_CA_BUNDLE=str(own))
    assert "certificate verify failed" in refused.stderr
    assert "SSL_CERT_FILE" in run_cli(*command, hub=hub, code=2, SSL_CERT_FILE=str(tmp_path / "none")).stderr
    run_cli(*command, hub=hub, SSL_CERT_FILE=str(own))
    assert statuses(store) == {"o/m": "ok"}


@pytest.mark.parametrize("variable", ["all_proxy", "http_proxy"])
def test_a_socks_proxy_is_refused_by_name(serve, store, variable):
    hub, proxy = serve(), serve()
    address = proxy.url.replace("http://", "socks5h://user:secret@")
    names = {"http_proxy": "", "no_proxy": "", "NO_PROXY": ""} | {variable: address}
    error = run_cli("crawl", "--store", store, hub=hub, code=2, **names).stderr
    assert f"{variable.upper()} names a SOCKS proxy" in error
    assert ("secret" in error, hub.log, proxy.log) == (False, [], [])


@pytest.mark.slow
@pytest.mark.parametrize("refuses_the_old_one", [True, False])
def test_a_token_that_is_renewed_in_mid_crawl_is_picked_up(serve, store, tmp_path, refuses_the_old_one):
    hub, token_file = serve(*repos(6)), tmp_path / "token"
    token_file.write_text(hub.token)

    def renew(kind, request):
        if "o/m2/resolve" in request.path and hub.token != "hf_renewed":
            hub.token = "hf_renewed"
            token_file.write_text(hub.token)
        return 401 if refuses_the_old_one and hub.token not in request.headers["Authorization"] else None

    hub.fault = renew
    run_cli("crawl", "--store", store, "--workers", "1", hub=hub, HF_TOKEN_PATH=str(token_file))
    assert set(statuses(store).values()) == {"ok"}
    assert {seen.authorization for seen in hub.log if "o/m3" in seen.path} == {"Bearer hf_renewed"}


def test_a_token_that_is_revoked_in_mid_crawl_stops_it(serve, store):
    hub = serve(*repos(6))
    hub.fault = lambda kind, request: 401 if len(hub.requests("resolve")) > 2 else None
    with pytest.raises(TokcensusError, match=r"rejected the token.*resumes"):
        crawl(hub, store, token=hub.token)


def test_whoami_is_asked_sparingly_and_its_limit_stalls_nothing(serve, store):
    hub = serve(*repos(8))
    spent = {"RateLimit": '"api";r=0;t=3000', "Retry-After": "3000"}

    def fault(kind, request):
        if "whoami" in request.path:
            return web.Response(status=429, headers=spent)
        return 401 if kind == "resolve" else None

    hub.fault = fault
    assert crawl(hub, store, token=hub.token).spending.rate_limited_requests == 2
    assert len(hub.requests("other")) == 2  # at the start, and after the first 401
