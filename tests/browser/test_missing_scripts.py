"""A script that does not load is reported with the reason."""

import socket

import pytest
import trustme
from support.results import Result
from support.site import Site, html, javascript, plain, raw
from support.tls import server_context

from render_crawler import crawl_sync

WRONG_HASH = "sha256-" + "A" * 43 + "="
# The HTML of each page, and words of the one message that it must get.
FAILING = {
    "status": ("<script src=/gone.js></script>", "/gone.js answered with status 404"),
    "refused": ("<script src={closed}/a.js></script>", "did not load: the connection was refused"),
    "unsafe-port": ("<script src=http://127.0.0.1:6000/a.js></script>", "do not connect to that port"),
    "certificate": ("<script src={untrusted}/a.js></script>", "bad certificate"),
    "cut": ("<script src=/cut.js></script>", "the body was cut short"),
    "cors": ("<script type=module src={other}/a.js></script>", "CORS does not allow it"),
    "integrity": (f"<script src=/a.js integrity='{WRONG_HASH}'></script>", "does not match its integrity"),
    "integrity-without-cors": (f"<script src={{other}}/a.js integrity='{WRONG_HASH}'></script>", "crossorigin"),
    "policy": (
        "<meta http-equiv=Content-Security-Policy content=\"script-src 'none'\"><script src=/a.js></script>",
        "Content-Security-Policy forbids it",
    ),
    "module-type": ("<script type=module src=/text.js></script>", "/text.js was not run: its MIME type"),
    "nosniff": ("<script src=/nosniff.js></script>", "its MIME type is not JavaScript"),
    "static-import": ("<script type=module>import '/text.js'</script>", "/text.js was not run: its MIME type"),
    "worker": ("<script>new Worker('/gone.js')</script>", "/gone.js answered with status 404"),
    "module-worker": ("<script>new Worker('/gone.js', {{ type: 'module' }})</script>", "answered with status 404"),
    "shared-worker": ("<script>new SharedWorker('/gone.js')</script>", "answered with status 404"),
    "service-worker": ("<script>navigator.serviceWorker.register('/gone.js').catch(() => 0)</script>", "(404)"),
    "caught-import": ("<script>import('{closed}/b.js').catch(() => 0)</script>", "the connection was refused"),
}
FINE = {
    "loads": "<script src=/a.js></script><script src=/text.js></script>",
    "blocked-by-us": "<script src=/blocked.js></script>",
    "worker-blocked-by-us": "<script>new Worker('/blocked.js')</script>",
    "service-worker-blocked-by-us": "<script>navigator.serviceWorker.register('/blocked.js').catch(() => 0)</script>",
    "stubbed-by-us": f"<script src='/matomo.php?idsite=1&rec=1' integrity='{WRONG_HASH}'></script>",
    "other-kinds": "<link rel=stylesheet href={closed}/a.css><script>fetch('{closed}').catch(() => 0)</script>",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    site, other, untrusted = Site(), Site(), Site(tls=server_context(trustme.CA()))
    unused = socket.socket()
    unused.bind(("127.0.0.1", 0))
    origins = {
        "other": other.origin,
        "untrusted": untrusted.origin,
        "closed": f"http://127.0.0.1:{unused.getsockname()[1]}",
    }
    heads = {name: head for name, (head, _) in FAILING.items()} | FINE
    site |= {f"/{name}": html(head=head.format(**origins)) for name, head in heads.items()}
    site["/"] = html(*heads)
    site["/a.js"] = other["/a.js"] = javascript("1")
    site["/text.js"] = plain("1")
    site["/nosniff.js"] = plain("1", headers={"X-Content-Type-Options": "nosniff"})
    site["/cut.js"] = raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\nContent-Length: 99\r\n\r\n1")
    log = tmp_path_factory.mktemp("scripts") / "log.jsonl"
    list(crawl_sync(site.url(), output=log, block="blocked.js", retries=0))
    for server in (site, other, untrusted, unused):
        server.close()
    return Result(log, site.origin).pages


@pytest.mark.parametrize("name", FAILING)
def test_the_reason_is_given(pages, name):
    [message] = pages[f"/{name}"].js_errors

    assert FAILING[name][1] in message


@pytest.mark.parametrize("name", FINE)
def test_nothing_else_is_reported(pages, name):
    assert pages[f"/{name}"].js_errors == []
