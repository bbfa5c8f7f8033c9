"""The addresses that a page names, and how each is written there."""

import pytest

from render_crawler._extract.anchors import read_anchor_links, read_anchors
from render_crawler._extract.assets import read_assets, style_sheet_assets
from render_crawler._extract.links import read_links
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.reported_urls import reported_url
from render_crawler._extract.written_hrefs import written_href
from render_crawler._urls.identity import Identity
from render_crawler._urls.probe_patterns import made_up_url, probe_pattern

ORIGIN = "https://shop.test"
URL = f"{ORIGIN}/shoes/boots"


def parsed(html):
    return ParsedPage(html, URL, {}, Side.SERVED)


def links_of(html):
    return list(read_links(parsed(html), Identity(), None).values())


@pytest.mark.parametrize(
    "href",
    ["/a?b=1", "../a", "a#part", f"{ORIGIN}/a", "https://other.test/a", "//other.test/a", "/@ann", "/é", "?page=2"],
)
def test_a_link_gives_back_its_href_as_written(href):
    (link,) = links_of(f'<a href="{href}">on</a>')

    assert written_href(link, URL) == href


def test_the_usual_ways_of_writing_it_take_no_room():
    assert [link.href for link in links_of("<a href=/a>a</a><a href=https://other.test/>b</a>")] == [None, None]


def test_an_href_keeps_no_login_and_no_session_id():
    (link,) = links_of('<a href="https://ann:secret@shop.test/a;jsessionid=secret?PHPSESSID=secret&b=1">on</a>')

    assert written_href(link, URL) == "https://shop.test/a?b=1"


def test_a_request_is_reported_without_what_may_be_secret_or_changes():
    url = "https://ann:secret@shop.test/api;jsessionid=secret?author=ann&access_token=secret&apiKey=secret&_=1767607200000"

    assert reported_url(url, Identity()) == "https://shop.test/api?author=ann"


def test_a_target_is_nofollow_or_a_fallback_only_if_every_link_to_it_is():
    html = """<p><a href=/a rel=nofollow>a</a><a href=/a>a</a><a href=/b rel=nofollow>b</a>
        <noscript><a href=/c>c</a><a href=/d>d</a></noscript><a href=/c>c</a>"""

    assert [(link.rel, link.served_only) for link in links_of(html)] == [
        (None, None),
        ("nofollow", None),
        (None, None),
        (None, "noscript"),
    ]


def test_assets_are_found_wherever_a_page_names_them():
    html = """<link rel="shortcut icon" href=/1.ico><link rel=stylesheet href=/2.css><link rel=next href=/no>
        <link rel=preload as=fetch href=/no><meta property=og:image content=/3.png><script src=/4.js></script>
        <style>a { background: url(/5.png) }</style><body><img src=/6.png srcset="/7,w.png 2x,/8.png, /9.png 3x">
        <video poster=/10.png><source src=/11.mp4></video><p style="background: URL('/12.png')">
        <svg><use href=/13.svg#icon></use><use href=#local></use></svg><iframe src=/no></iframe>
        <img src="data:image/gif;base64,AAAA"><img src="{{ photo }}"><img src="">"""

    assets = read_assets(parsed(html), Identity(), scripted=True)

    names = [asset.url.removeprefix(f"{ORIGIN}/").partition(".")[0] for asset in assets]

    assert names == [*"123456", "7,w", *map(str, range(8, 14))]


def test_a_placeholder_that_no_script_can_fill_is_an_asset_and_no_asset_keeps_a_session_id():
    page = parsed('<img src="/{{photo}}"><img src="a.png;jsessionid=secret">')

    assets = read_assets(page, Identity(), scripted=False)

    assert [asset.href for asset in assets] == ["/{{photo}}", "a.png"]
    assert "secret" not in str(assets)


def test_a_style_sheet_names_its_imports_fonts_and_images():
    css = """@namespace url(http://www.w3.org/1999/xhtml); @import "a.css"; /* url(old.png) */
        @font-face { src: url( "../b.eot?#iefix" ) } q::before { content: "url(no.png)"; filter: url(#blur) }
        .w-1\\/2, .a\\" { background: url(c.png) }"""

    assets = style_sheet_assets(css, f"{ORIGIN}/css/site.css", Identity())

    assert [asset.url.removeprefix(ORIGIN) for asset in assets] == ["/css/a.css", "/b.eot?", "/css/c.png"]


def test_anchors_and_the_links_to_them():
    page = parsed("""<h2 id=care></h2><a name=old></a><a href=#care>Care</a><a href="socks?utm_source=x#wool">Wool</a>
        <a href=#>Up</a><a href=#/cart>Cart</a><a href=#:~:text=wax>Wax</a><a href=#menu role=button>Menu</a>""")

    assert read_anchors(page) == ("care", "old")
    assert [link.url for link in read_anchor_links(page, Identity())] == [f"{URL}#care", f"{ORIGIN}/shoes/socks#wool"]


@pytest.mark.parametrize(
    ("path", "varying", "pattern", "made_up"),
    [
        ("/doku.php?id=a", {6}, "/doku.php?id=*", "/doku.php?id=X"),
        ("/w?title=a&lang=en", {6}, "/w?lang=*&title=*", "/w?title=X&lang=en"),
        ("/blog/first/", (), "/blog/*/", "/blog/X/"),
        ("/docs/a.html", (), "/docs/*", "/docs/X.html"),
        ("/product/12/boots", (), "/product/*/*", "/product/X/X"),
        ("/#/item/a", (), "/#/item/*", "/#/item/X"),
    ],
)
def test_a_made_up_address_goes_to_the_same_handler(path, varying, pattern, made_up):
    assert probe_pattern(ORIGIN + path) == ORIGIN + pattern
    assert made_up_url(ORIGIN + path, varying, "X") == ORIGIN + made_up
