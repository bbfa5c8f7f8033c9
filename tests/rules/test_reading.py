"""Served HTML, charsets, sitemaps and cookies."""

import gzip

import pytest
from support.sitemaps import parse_sitemap

from render_crawler._extract.charset import decode_body
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._http.cookies import CookieJar
from render_crawler._policy.unsafe_actions import may_write
from render_crawler._urls.identity import Identity

SITE = "https://shop.test"


def served(page):
    return extract(page, f"{SITE}/", {}, side=Side.SERVED, identity=Identity(), extras=set(Extra))


def test_served_links_wherever_a_client_without_scripts_sees_them():
    page = """<base href=/base/><a href=a><img alt=Logo></a><a href=a#x>again</a><map><area href=b></map>
        <svg><a xlink:href=c></a></svg><noscript><a href=d></a></noscript><iframe src=e></iframe>
        <iframe srcdoc="<a href=f>"></iframe><p><template shadowrootmode=closed><a href=g></a></template>
        <template><a href=no></a></template><!-- <a href=no> --><a href=javascript:no></a><a name=no></a>"""

    links = served(page).links

    assert [url.removeprefix(f"{SITE}/base/") for url in links] == list("abcdefg")
    assert (links[f"{SITE}/base/a"].text, links[f"{SITE}/base/e"].via) == ("Logo", "frame")


@pytest.mark.parametrize(
    ("page", "runs"),
    [
        ("<p>text</p><script type=application/ld+json>{}</script>", False),
        ("<script type=module src=a.js></script>", True),
        ("<body onload=go()>", True),
        ("<svg><script>go()</script></svg>", True),
    ],
)
def test_whether_anything_could_run(page, runs):
    assert served(page).scripted is runs


def test_whitespace_entities_clocks_and_tokens_leave_the_text_hash_alone():
    def text_hash(page):
        return served(page).facts.text_hash

    assert text_hash("Caf&eacute;\n at 10:00:01 a1b2c3d4e5f6a7b8c9") == text_hash(
        "<b>Café</b> at 11:30:59 ffffffffffffffff00"
    )
    assert text_hash("Price 10") != text_hash("Price 12")


@pytest.mark.parametrize(
    ("body", "header"),
    [
        ("é€".encode(), "text/html"),
        ("Café: é€".encode("cp1252"), "text/html"),
        ("é€".encode("cp1252"), "text/html; charset=ISO-8859-1"),
        ("é€".encode("utf-16"), "text/html; charset=utf-8"),
        ("é€".encode(), "text/html; charset=nonsense"),
        ("<meta charset=iso-8859-15>é€".encode("iso-8859-15"), "text/html"),
        ("<meta charset=utf-16>é€".encode(), "text/html"),
        ("<meta charset=utf-8>é€".encode("iso-8859-15"), "text/html; charset=iso-8859-15"),
        (f"<style>{'a{}' * 5000}</style><meta charset=iso-8859-15>é€".encode("iso-8859-15"), "text/html"),
        ("<!-- <meta charset=iso-8859-1> --><meta charset=utf-8>é€".encode(), "text/html"),
        ("<script>'<meta charset=koi8-r>'</script><meta charset=utf-8>é€".encode(), "text/html"),
    ],
    ids=lambda value: value if isinstance(value, str) else ascii(value[:40]),
)
def test_charsets(body, header):
    assert decode_body(body, header).text.endswith("é€")


@pytest.mark.parametrize(
    ("label", "text", "codec", "web_name"),
    [
        ("latin1", "€", "cp1252", "windows-1252"),
        ("gb2312", "镕", "gb18030", "gbk"),
        ("x-sjis", "①", "cp932", "shift_jis"),
        ("ks_c_5601-1987", "똠", "cp949", "euc-kr"),
    ],
)
def test_labels_mean_what_they_mean_to_a_browser(label, text, codec, web_name):
    decoded = decode_body(text.encode(codec), f"text/html; charset={label}")

    assert (decoded.text, decoded.web_name) == (text, web_name)


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("<p>Boots cost £5.</p>", "cp1252"),
        ("<p>naïve</p>", "cp1252"),
        ("<p>今月は休館日が変わります。本を返す場所は正面入口の左側にあります。</p>", "shift_jis"),
    ],
)
def test_an_undeclared_encoding_is_guessed(text, codec):
    assert decode_body(text.encode(codec), "text/html").text == text


@pytest.mark.parametrize("ending", ["<meta", "<META", "<meta charset=", "<!--"])
def test_a_body_may_end_in_the_middle_of_a_tag(ending):
    assert decode_body(f"é{ending}".encode(), "text/html").text.rstrip() == f"é{ending}"


ENTRY = f"<url><loc>\n {SITE}/a?x=1&y=2 </loc><image:image><image:loc>{SITE}/i.png</image:loc></image:image></url>"


@pytest.mark.parametrize(
    "body",
    [
        f'\ufeff\n<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{ENTRY}</urlset>'.encode(),
        f"Warning: PHP is noisy<br><urlset>{ENTRY}<url><lo".encode(),
        f"<urlset>{ENTRY}</urlset>".encode("utf-16"),
        gzip.compress(gzip.compress(f"<urlset>{ENTRY}</urlset>".encode())),
        b"<s:urlset xmlns:s='x'><s:url><s:loc><![CDATA[/a?x=1&y=2]]></s:loc></s:url></s:urlset>",
        f"<rss><channel><item><link>{SITE}/a?x=1&amp;y=2</link></item></channel></rss>".encode(),
        f"{SITE}/a?x=1&y=2\r\n\r\n".encode(),
    ],
)
def test_sitemaps_as_sites_publish_them(body):
    assert parse_sitemap(body, f"{SITE}/sitemap.xml").pages == [(f"{SITE}/a?x=1&y=2", None)]


@pytest.mark.parametrize(
    ("declaration", "codec"),
    [("", "utf-8"), ("", "utf-16"), ("", "cp1252"), ('<?xml version="1.0" encoding="macintosh"?>', "mac-roman")],
)
def test_the_encoding_of_a_sitemap(declaration, codec):
    body = f"{declaration}<urlset><url><loc>{SITE}/café</loc></url></urlset>".encode(codec)

    assert parse_sitemap(body, SITE).pages == [(f"{SITE}/caf%C3%A9", None)]


def test_what_is_no_sitemap_or_too_large_says_so():
    many = "".join(f"{SITE}/{n}\n" for n in range(50_001)).encode()

    assert parse_sitemap(b"<!doctype html><div id=app>", SITE).problem == "is not a sitemap"
    assert "50,000" in parse_sitemap(many, SITE).problem
    assert "50 MB" in parse_sitemap(gzip.compress(b"<urlset>" + b" " * 60_000_000, 1), SITE).problem


def test_cookies_go_only_where_a_browser_would_send_them():
    jar = CookieJar()
    lines = [
        "host=1",
        "wide=2; Domain=shop.co.uk; Path=/",
        "safe=3; Secure; Path=/",
        "all=4; Domain=co.uk",
        "old=5; Max-Age=0",
    ]
    assert jar.receive("https://www.shop.co.uk/a/page", lines)

    assert jar.header("https://www.shop.co.uk/a/b") == "host=1; safe=3; wide=2"
    assert jar.header("http://www.shop.co.uk/ab") == jar.header("https://blog.shop.co.uk/a/") == "wide=2"
    assert jar.header("https://other.co.uk/a/") == ""
    assert not jar.receive("https://www.shop.co.uk/a/page", ["host=1"])


@pytest.mark.parametrize(
    ("method", "path", "body", "writes"),
    [
        ("GET", "/items", None, False),
        ("GET", "/item/3/delete", None, True),
        ("POST", "/graphql", '[{"query": "# c\\n{ a }"}, {"query": "query B { b }"}]', False),
        ("POST", "/graphql", '{"query": "query A { a } mutation B { b }", "operationName": "B"}', True),
        ("POST", "/search", '{"query": "boots"}', True),
        ("POST", "/basket", "{}", True),
        ("DELETE", "/item", None, True),
    ],
)
def test_what_counts_as_a_write(method, path, body, writes):
    assert may_write(method, SITE + path, body) is writes
