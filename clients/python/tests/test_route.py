import select
import socket
import ssl
from contextlib import closing, suppress
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from faulty_proxy import FaultyProxy
from throughline import Client, Route, ThroughlineError


class Tunnel(BaseHTTPRequestHandler):
    """Whatever it is asked for, it connects to its one port on loopback."""

    def log_message(self, *_):
        pass

    def do_CONNECT(self):
        self.server.asked.append((self.path, self.headers["proxy-authorization"]))
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.onward)) as onward:
            self.send_response(200)
            self.end_headers()
            other = {self.connection: onward, onward: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@pytest.fixture
def ca_file(server, tmp_path):
    name, now = x509.Name.from_rfc4514_string("CN=localhost"), datetime.now(timezone.utc)
    key = server.signer
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem, file = serialization.Encoding.PEM, tmp_path / "localhost.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.sign(key, hashes.SHA256()).public_bytes(pem) + secret)
    return file


@pytest.fixture
def tunnel(server, ca_file, monkeypatch):
    for name in ("https_proxy", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(ca_file)
    with closing(FaultyProxy(server.url, tls)) as front, ThreadingHTTPServer(("127.0.0.1", 0), Tunnel) as tunnel:
        tunnel.asked, tunnel.onward = [], front.server_port
        tunnel.gate = f"https://localhost:{front.server_port}"
        Thread(target=tunnel.serve_forever, args=[0.005], daemon=True).start()
        yield tunnel
        tunnel.shutdown()


def test_https_goes_through_the_proxy_unless_exempt_and_plain_http_never(gate, tunnel, ca_file, monkeypatch):
    def tunnels_after_a_call(url, **options):
        Client(url=url, key=gate.key, retries=0, **options).open_session(**gate.owner)
        return len(tunnel.asked)

    with pytest.raises(ThroughlineError, match="CERTIFICATE_VERIFY_FAILED"):
        tunnels_after_a_call(tunnel.gate, route=Route())
    assert tunnels_after_a_call(tunnel.gate, route=Route(ca_file=ca_file)) == 0
    monkeypatch.setenv("SSL_CERT_FILE", str(ca_file))
    for name in ("HTTPS_PROXY", "HTTP_PROXY"):
        monkeypatch.setenv(name, f"me:p%40ss@127.0.0.1:{tunnel.server_port}")
    monkeypatch.setenv("NO_PROXY", "fd00::/8,host")
    assert tunnels_after_a_call(gate.server.url) == 0
    assert tunnels_after_a_call(tunnel.gate) == 1
    assert tunnel.asked == [(f"localhost:{tunnel.onward}", "Basic bWU6cEBzcw==")]
    monkeypatch.setenv("NO_PROXY", "other *.localhost")
    # Directly, by the route that read its certificates before SSL_CERT_FILE was set.
    with pytest.raises(ThroughlineError, match="CERTIFICATE_VERIFY_FAILED"):
        tunnels_after_a_call(tunnel.gate)
    assert len(tunnel.asked) == 1


@pytest.mark.parametrize(
    ("route", "message"),
    [(Route(proxy="socks5://me:secret@127.0.0.1"), "HTTPS_PROXY must be"), (Route(ca_file="none.pem"), "certificates")],
)
def test_a_route_that_cannot_work_is_named(gate, route, message):
    client = Client(url=gate.proxy.url.replace("http", "https"), key=gate.key, route=route)
    with pytest.raises(ThroughlineError, match=message) as refusal:
        client.open_session(**gate.owner)
    assert (refusal.value.code, "secret" in str(refusal.value)) == ("BAD_USER_INPUT", False)
