"""TLS, proxies, service addresses and cancellation, through the sign-in of a SharePoint connection."""

import signal

import pytest
from tls_servers import localhost_tls, refusing_server
from waiting import held_request


@pytest.fixture(autouse=True)
def connection(sheaf, graph):
    sheaf.env["HTTP__MAX_RETRIES"] = "0"
    sheaf.apply([graph.connection()])


def try_connection(sheaf, status, **env):
    result = sheaf.run("connection", "test", "sharepoint", status=status, env=env)
    return result.printed


def test_the_secret_is_sent_only_under_a_trusted_certificate_for_that_host(sheaf):
    certificate = sheaf.folder / "localhost.pem"
    with refusing_server(localhost_tls(certificate)) as (port, lines):
        by_name = {"SHAREPOINT__LOGIN_BASE": f"https://localhost:{port}"}
        by_number = {"SHAREPOINT__LOGIN_BASE": f"https://127.0.0.1:{port}"}
        assert "could not be verified" in try_connection(sheaf, 1, **by_name)
        assert "could not be verified" in try_connection(sheaf, 1, **by_number, SSL_CERT_FILE=certificate)
        assert not any(lines)
        assert "HTTP 400" in try_connection(sheaf, 1, **by_name, SSL_CERT_FILE=certificate)
        assert lines[-1].startswith("POST /acme.onmicrosoft.com/oauth2/v2.0/token")


def test_https_goes_through_the_proxy_and_plain_loopback_does_not(sheaf):
    with refusing_server() as (port, lines):
        proxy = f"http://127.0.0.1:{port}"
        try_connection(sheaf, 0, http_proxy=proxy, ALL_PROXY=proxy)
        assert not lines
        try_connection(sheaf, 75, HTTPS_PROXY=proxy, SHAREPOINT__LOGIN_BASE=f"https://localhost:{port}")
        assert lines == [f"CONNECT localhost:{port} HTTP/1.1"]


@pytest.mark.parametrize("variable", ["SHAREPOINT__LOGIN_BASE", "SHAREPOINT__GRAPH_BASE"])
def test_a_service_address_must_be_https_or_loopback(sheaf, graph, variable):
    # The unspecified address is no loopback address, yet it would lead nowhere but to this simulator.
    address = graph.env[variable].replace("127.0.0.1", "0.0.0.0")
    assert variable in try_connection(sheaf, 2, **{variable: address})
    assert not graph.requests


def test_a_request_under_way_can_be_interrupted(sheaf, graph):
    with held_request(graph, "site") as arrived, sheaf.start("connection", "test", "sharepoint") as process:
        assert arrived.wait(60)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
