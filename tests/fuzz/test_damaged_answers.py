"""Whatever a server sends, reading it gives a result and no exception."""

import random
import time
from urllib.parse import urlsplit

import pytest
from support.damage import ODD_PIECES, ROUNDS, damaged
from support.site import html, raw

from render_crawler._extract.charset import decode_body, takes_a_guess
from render_crawler._extract.markdown import read_markdown
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._extract.saved_html import as_utf8_html
from render_crawler._extract.xml_pages import is_xhtml, names_xslt, xhtml_as_html
from render_crawler._http.set_cookie import parse_set_cookie
from render_crawler._http.well_formed import is_ordinary_cookie
from render_crawler._policy.graphql import has_only_queries
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._policy.trackers import is_tracker
from render_crawler._policy.unsafe_addresses import may_be_action
from render_crawler._urls.domains import registrable_domain
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import host_of, origin_of, target_of
from render_crawler._urls.patterns import route_pattern
from render_crawler._urls.resolving import resolve

URL = "https://www.shop.test/a/b"
COOKIES = [
    "id=1; Max-Age=60; Path=/a; Domain=.shop.test; Secure; HttpOnly; SameSite=Lax",
    "id=1; Expires=Wed, 21 Oct 2099 07:28:00 +0100",
    "id=1; expires=Sun Nov  6 08:49:37 2094",
]
HEADERS = {
    "Content-Type": 'text/html; charset="windows-1252"',
    "Content-Disposition": 'inline; filename="a.html"',
    "Content-Security-Policy": "sandbox allow-forms; default-src 'self'",
    "Date": "Wed, 21 Oct 2015 07:28:00 GMT",
    "Link": '</next>; rel="canonical", </a.css>; rel=preload',
    "Location": "/next?a=1#b",
    "Refresh": "0; url=/next",
    "Set-Cookie": COOKIES[0],
    "X-Robots-Tag": "googlebot: noindex, unavailable_after: 25 Jun 2010 15:00:00 PST",
}
PAGE = """<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><meta charset="shift_jis"/>
<base href="/x/"/><link rel="canonical" href="c"/><meta http-equiv="refresh" content="9;url=r"/><title>T</title></head>
<body><main><h1>H</h1><a href="p?q=é#f" class="btn"><img alt="i" src="i.png"/></a><noscript><a href="n">n</a></noscript>
<div><template shadowrootmode="open"><slot name="s"><slot></slot></slot></template><b slot="s">&lt;x</b></div>
<dl><dt>t<dl><dt>u</dt></dl></dt></dl><div class="fragment language-c"><div class="line">c</div><pre>p</pre></div>
<table><form action="s" accept-charset="latin1"><tr><td colspan="2"><select name="o"><option>1</option></select>
<input type="range" name="r" min="1" max="9" step="2"/><button formaction="b">Go</button></td></tr></form></table>
<iframe srcdoc="&lt;a href=d&gt;"></iframe><script>var a = "1"</script></main></body></html>"""
MARKUP = [
    "<!---->",
    "<?x?>",
    "<a href=z>",
    "<svg>",
    "<math>",
    "<table>",
    "<select>",
    "<template>",
    "<frameset>",
    "</div>",
]


def variants(texts, count, pieces=ODD_PIECES):
    chance = random.Random(1)
    return [damaged(chance.choice(texts), chance, pieces) for _ in range(count * ROUNDS)]


def read(markup, side=Side.SERVED, codec="utf-8", **headers):
    return extract(markup, URL, headers, side=side, identity=Identity(), extras=list(Extra), codec=codec)


def test_a_refresh_is_ignored_or_leads_to_a_web_address():
    for header in variants(["0; url=/next", "5.5,URL='http://other.test/?a=1'", "3"], 1000):
        refresh = read("", refresh=header).refresh

        assert refresh is None or (refresh.seconds >= 0 and refresh.url.startswith(("http://", "https://"))), header


def test_a_cookie_is_ignored_or_stays_with_its_site():
    # aiohttp gives a byte that is not UTF-8 as a surrogate.
    for header in variants(COOKIES, 3000, [*ODD_PIECES, "\udce9"]):
        is_ordinary_cookie(header, URL)
        if cookie := parse_set_cookie(header, URL):
            assert cookie.domain in ("www.shop.test", ".www.shop.test", ".shop.test"), header
            assert cookie.path.startswith("/"), header
            assert cookie.expires is None or cookie.expires < time.time() + 401 * 24 * 3600, header


def test_an_address_is_refused_or_has_one_form_that_every_rule_can_judge():
    identity = Identity()
    for href in variants(["//me:pw@a.test:81/b;jsessionid=1/delete?r=c/d&utm_x=1#/e?f=g", "http://[::1]/é"], 2000):
        if absolute := resolve(href, URL, "cp1252"):
            url = identity.of(absolute)

            assert origin_of(url) + target_of(url) == url and target_of(url).startswith("/"), href
            assert "@" not in urlsplit(url).netloc, href
            for rule in (may_be_action, is_sign_in_page, is_tracker, route_pattern):
                rule(url)
            registrable_domain(host_of(url))


def test_a_body_with_a_mutation_is_never_taken_for_a_query():
    for query in variants(['{"query": "query A { a } # b\\n", "variables": {"c": [1]}}'], 1000):
        assert not has_only_queries(f'[{{"query": "mutation {{ a }}"}}, {query}]'), query
        has_only_queries(query)


def test_a_link_that_holds_only_a_comment_is_read():
    assert list(read('<a href="/c"><!----><i class="icon"></i></a>').links) == ["https://www.shop.test/c"]


def test_a_namespace_that_is_no_text_is_not_that_of_xhtml():
    assert not is_xhtml(b'<html xmlns="http://www.w3.org/&#xd800;1999/xhtml">')


def test_damaged_html_is_read_and_saved():
    for markup in variants([PAGE], 100, [*ODD_PIECES, *MARKUP]):
        body = markup.encode()
        takes_a_guess(body, "text/html"), is_xhtml(body), names_xslt(body)
        decoded = decode_body(body)
        assert decoded.web_name

        for page in (read(decoded.text, codec=decoded.codec), read(xhtml_as_html(markup), Side.LIVE)):
            assert all(url.startswith(("http://", "https://")) for url in page.links), markup
        read_markdown(markup, URL).text.encode()
        as_utf8_html(markup)


@pytest.mark.parametrize("status", [200, 302])
def test_every_answer_with_damaged_headers_is_recorded(status, site, crawl):
    chance = random.Random(status)
    pieces = [piece for piece in ODD_PIECES if piece not in "\r\n"] + ["\udce9"]
    paths = [f"/{number}" for number in range(60 * ROUNDS)]
    for path in paths:
        headers = HEADERS | {name: damaged(HEADERS[name], chance, pieces) for name in chance.sample(list(HEADERS), 3)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        answer = f"HTTP/1.1 {status} OK\r\n{lines}Connection: close\r\n\r\n<title>é</title><a href='?é'>a</a>"
        site[path] = raw(answer.encode(errors="surrogateescape"))
    site["/"] = html(*paths)

    result = crawl(mode="static", scope="origin", max_depth=1, retries=0)

    assert set(paths) <= set(result.pages)
