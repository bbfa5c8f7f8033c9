"""Servers that speak TLS, with certificates from an authority that is made on the spot."""

import json
import ssl
import subprocess
from contextlib import contextmanager

import trustme

_HTTP2_SERVER = """
const [pem, pages] = process.argv.slice(1).map((argument) => JSON.parse(argument));
const server = require("http2").createSecureServer({ key: pem, cert: pem }, (request, response) => {
  const [type, body] = pages[request.url] ?? [];
  response.writeHead(body ? 200 : 404, { "content-type": type ?? "text/plain" }).end(body);
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
"""


def server_context(authority, ciphers=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA).configure_cert(context)
    if ciphers:
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers(ciphers)
    return context


def trust(authority, tmp_path, monkeypatch):
    """As a company's authority is trusted on Linux: by OpenSSL, and not by Chromium."""
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))


@contextmanager
def http2_only_site(authority, pages):
    """Yields the origin. `pages` maps a path to its content type and body."""
    pem = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.bytes().decode()
    command = ["node", "-e", _HTTP2_SERVER, json.dumps(pem), json.dumps(pages)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"https://127.0.0.1:{server.stdout.readline().strip()}"
        finally:
            server.kill()
