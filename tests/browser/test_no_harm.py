"""What a signed-in crawl leaves alone, and what --read-only holds back."""

import json

import pytest
from support.results import Result
from support.site import Site, accept_socket, html, javascript, redirect

from render_crawler import crawl_sync

# By the address that must not be requested.
HARMFUL = {
    "/users/1/delete": "<a href=/users/1/delete>x</a>",
    "/post.php": "<a href='/post.php?post=1&action=trash&_wpnonce=ab'>Bin</a>",
    "/by-label": "<a href=/by-label>Konto löschen</a>",
    "/by-class": "<a href=/by-class class='btn submitdelete'>x</a>",
    "/by-icon": "<a href=/by-icon><i class='fa fa-trash-o'></i></a>",
    "/by-method": "<a href=/by-method data-turbo-method=POST>Like</a>",
    "/by-question": "<a href=/by-question onclick=\"return confirm('Sure?')\">Archive</a>",
    "/by-script": "<script>link('/by-script').onclick = () => confirm('Sure?')</script>",
    "/by-listener": "<script>link('/by-listener').addEventListener('click', () => confirm('Sure?'))</script>",
    "/users/2/delete": "<a href=/redirect>on</a>",
    "/users/3/delete": "<iframe src=/users/3/delete></iframe>",
}
HARMLESS = {
    "/blog/how-to-delete-an-account": "<a href=/blog/how-to-delete-an-account>Delete an account</a>",
    "/posts/1": "<a href=/posts/1 data-method=delete>Destroy</a><a href=/posts/1>Show</a>",
    "/posts/2": "<a href=/posts/2 data-method=delete>Destroy</a><a href=/list>All</a>",
    "/issues/0": "<a href=/issues/0>Remove deprecated flag</a>",
    "/docs/api/delete": "<a href=/docs/api/delete>DELETE</a>",
    "/away": "<a href=/away onclick=\"return confirm('Leave unsaved work?')\">Home</a>",
    "/styled": "<a href=/styled class='uk-margin-remove tag-delete' data-method=get>Read</a>",
}


def links_site():
    site = Site()
    site.otherwise = html()
    site["/"] = html(head=html(script=";").body, body="".join([*HARMFUL.values(), *HARMLESS.values()]))
    site |= {"/redirect": redirect("/users/2/delete"), "/list": html("/posts/2")}
    return site


@pytest.fixture(scope="module")
def signed_in(tmp_path_factory):
    site, log = links_site(), tmp_path_factory.mktemp("signed-in") / "log.jsonl"
    # The second run judges every skipped URL again.
    for max_pages in (2, None):
        for _ in crawl_sync(site.url(), output=log, header=["Cookie: sid=1"], max_pages=max_pages):
            pass
    yield site, Result(log, site.origin)
    site.close()


@pytest.mark.parametrize("path", HARMFUL)
def test_a_signed_in_crawl_leaves_the_link_alone_and_says_how_to_load_it(signed_in, path):
    site, result = signed_in

    assert not site.asked(path)
    assert "give it as a start URL" in next(r.detail for r in result.of("skipped") if path in r.url)


@pytest.mark.parametrize("path", HARMLESS)
def test_a_signed_in_crawl_reads_what_only_looks_alike(signed_in, path):
    assert path in signed_in[1].ok


@pytest.mark.parametrize("read_only", [False, True])
def test_an_anonymous_crawl_reads_articles_about_deleting(site, crawl, read_only):
    site["/"] = html("/users/1/delete", body="<a href=/docs/api/delete class=delete>Delete</a>")
    site.otherwise = html()

    result = crawl(mode="static", read_only=read_only)

    assert ("/docs/api/delete" in result.ok, "/users/1/delete" in result.ok) == (True, not read_only)


def socket_that_keeps(received):
    """Keeps the first message of each connection, and hangs up."""

    def route(visit):
        accept_socket(visit, b"\x81\x02hi")
        stream = visit.socket.makefile("rb")
        if (head := stream.read(2))[:1] == b"\x81":
            mask = stream.read(4)
            received.append(bytes(byte ^ mask[n % 4] for n, byte in enumerate(stream.read(head[1] & 0x7F))).decode())

    return route


# A page with little text and an open connection is waited for.
TEXT = "<p>This page has all that it came to say." * 40
WRITES = """
const write = () => fetch('/write', { method: 'POST' }).catch(() => {});
write();
fetch('/write', { headers: { 'X-HTTP-Method-Override': 'DELETE' } }).catch(() => {});
fetch('/write?query=' + encodeURIComponent('mutation { like }')).catch(() => {});
const request = new XMLHttpRequest(); request.open('PUT', '/write'); request.send();
navigator.sendBeacon('/write', 'x');
window.fetchLater?.('/write', { method: 'POST' });
document.forms[0].submit(); document.forms[1].requestSubmit();
new Worker('/worker.js');
new Worker(URL.createObjectURL(new Blob([`fetch('${origin}/write', { method: 'POST' }).catch(() => postMessage(1))`])));
fetch('/graphql', { method: 'POST', body: '{"query": "{ a }"}' }).then(() => link('/by-query'));
"""
SOCKETS = """
const plain = new WebSocket('/socket'), graphql = new WebSocket('/socket', 'graphql-transport-ws');
plain.onopen = () => plain.send('write');
new Worker('/w/socket.js'); new Worker('/w/socket.js', { type: 'module' });
graphql.onopen = () => ['mutation { write }', '{ read }'].forEach(query => graphql.send(JSON.stringify({ payload: { query } })));
"""


def test_read_only_lets_reads_through_and_says_what_it_held_back(site, crawl, cli, log):
    received = []
    form = "<form method=post action=/write target=f></form>"
    site["/"] = html(
        "/talks",
        body=f"{TEXT}{form}{form}<iframe name=f></iframe><script src=/js/delete/index.js></script>",
        script=WRITES,
    )
    site["/worker.js"] = javascript("fetch('/write', { method: 'PATCH' }).catch(() => postMessage(1))")
    site["/w/socket.js"] = javascript(
        "const socket = new WebSocket('../socket');"
        "socket.onopen = () => { socket.send('write'); fetch('data').then(() => postMessage(1)) }"
    )
    site |= {
        "/w/data": html(),
        "/talks": html("/", body=TEXT, script=SOCKETS),
        "/socket": socket_that_keeps(received),
    }
    site |= {"/graphql": html(), "/by-query": html(), "/js/delete/index.js": javascript("")}

    result = crawl(read_only=True, allow_trackers=True)

    assert (site.asked("/write"), [json.loads(text)["payload"]["query"] for text in received]) == ([], ["{ read }"])
    assert "/by-query" in result.ok and len(site.asked("/w/data")) == 2 and site.asked("/js/delete/index.js")
    assert "--read-only held back" in result.pages["/"].detail
    assert (result.pages["/talks"].settled, "WebSocket messages" in result.pages["/talks"].detail) == (False, True)
    assert "That is due to --read-only." in cli("compare", log).stdout
