"""Sitemaps that are malformed in the ways in which real ones are."""

import codecs
import gzip

import pytest
from support.sitemaps import parse_sitemap

from render_crawler._extract.sitemaps import SitemapParser, begins_like_sitemap

SITE = "https://shop.test"
B = "<url><loc>@/b?x=1&amp;y=2</loc></url>"


def as_bytes(text, codec="utf-8"):
    """`@` stands for the site."""
    return text.replace("@", SITE).encode(codec)


def read(body):
    """The paths, joined by spaces, and the problem."""
    sitemap = parse_sitemap(body if isinstance(body, bytes) else as_bytes(body), f"{SITE}/maps/sitemap.xml")
    return " ".join(url.removeprefix(SITE) for url, _lastmod in sitemap.pages), sitemap.problem


@pytest.mark.parametrize(
    "first_entry",
    [
        "<url>\n @/a \n</url>",
        "<url><lastmod>2026-01-05</lastmod>@/a</url>",
        "<url><location>@/a</location></url>",
        '<url loc="@/a"/>',
        "<loc>@/a</loc>",
        "@/a\n",
        "<url><loc>@/a</loc>",
        "<url><loc>@/a</url>",
        "<URL><LOC>shop.test/a</LOC></URL>",
        "<url><loc><!-- <loc>@/old</loc> -->@/&#97;</loc></url>",
        "<url><image><loc>@/i.png</loc></image><loc>@/a</loc></url>",
        "<url><image:loc>@/i.png</image:loc><xhtml:link hreflang='de' href='@/de'><loc>@/a</loc></url>",
        "<url><loc>@/a</loc><news:news><news:title>1 < 2 &nbsp; \x0b <br></news:title></url>",
        "<url><loc><![CDATA[@/a</loc></url>",
        "<url><loc>@/a</loc></url></urlset>\n<?xml version='1.0'?><urlset>",
    ],
)
def test_a_malformed_entry_is_read_and_so_is_the_next(first_entry):
    assert read(f"<urlset>{first_entry}{B}</urlset>") == ("/a /b?x=1&y=2", None)


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>@/</link><image><url>@/i.png</url></image><item><guid>@/a</guid></item></channel></rss>",
        "<rss><item><guid>@/?p=1</guid><description>@/x <link>@/y</link></description><link>@/a</link></item></rss>",
        '<feed><entry><link rel="edit" href="@/e"/><link hreflang="en" href="@/a"/><id>@/1</id></entry></feed>',
        '<rdf:RDF xmlns="http://purl.org/rss/1.0/"><item><link>@/a</link></item></rdf:RDF>',
    ],
)
def test_feeds(feed):
    assert read(feed) == ("/a", None)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (
            f"<urlset><url/><url><loc>ftp://x/</loc></url>{B}</urlset>",
            "2 entries without a usable address, such as 'ftp",
        ),
        (f"<urlset>{B}<url><loc>@/cut-of", "may be cut short"),
        ("@/b?x=1&y=2\n# a comment\nshop\n", "1 entry without a usable address, such as 'shop'"),
        (gzip.compress(as_bytes(f"<urlset>{B}<url><loc>@/cut-off</loc></url></urlset>"), 0)[:-30], "is cut short"),
    ],
)
def test_what_is_left_out_is_said(body, problem):
    paths, said = read(body)
    assert paths == "/b?x=1&y=2" and problem in said


def test_gzip_in_several_parts_or_with_text_after_it():
    body = gzip.compress(as_bytes("<urlset><url><loc>@/a</loc></url>")) + gzip.compress(as_bytes(f"{B}</urlset>"))
    assert read(body + b"\n<!-- cached -->") == ("/a /b?x=1&y=2", None)


@pytest.mark.parametrize(
    ("declared", "codec"),
    [("ISO-8859-1", "utf-8"), ("UTF-16", "utf-8"), ("UTF-8", "cp1252"), ("UTF-16", "cp1252"), ("none", "utf-16-le")],
)
def test_a_wrongly_declared_encoding(declared, codec):
    xml = f'<?xml version="1.0" encoding="{declared}"?><urlset><url><loc>@/café</loc></url></urlset>'
    assert read(as_bytes(xml, codec)) == ("/caf%C3%A9", None)


def test_a_byte_order_mark_before_legacy_text():
    assert read(codecs.BOM_UTF8 + as_bytes("<urlset><loc>@/œuf</loc></urlset>", "cp1252")) == ("/%C5%93uf", None)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<!doctype html><title>How to</title><pre><?xml version='1.0'?><urlset>",
        "<div><feed></feed></div>",
        "<?xml version='1.0'?><html xmlns='http://www.w3.org/1999/xhtml'>",
        "@/a is a page\n",
        "User-agent: *\nSitemap: @/s.xml",
    ],
)
def test_what_only_resembles_a_sitemap(text):
    assert not begins_like_sitemap(as_bytes(text))


def test_a_large_file_is_read_in_many_steps():
    parser = SitemapParser(b"<urlset>" + b"<priority>" * 20_000, SITE)
    assert len(list(parser.steps())) >= 10
