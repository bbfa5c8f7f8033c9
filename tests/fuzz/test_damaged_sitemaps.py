"""Whatever a sitemap holds, reading it raises nothing, and a fault costs no entry beside it."""

import gzip
import random

from support.damage import ODD_PIECES, ROUNDS, damaged
from support.sitemaps import parse_sitemap

from render_crawler._extract.sitemaps import begins_like_sitemap

SITE = "https://shop.test"
ENTRIES = ["<url><loc>{}</loc></url>", "<url>{}</url>", "<url><loc><![CDATA[{}]]></loc>", "<loc>\n{}\n</loc>"]
NOISE = ["", "\n", "<br>", "</p>", "&nbsp;", " & ", " < ", "\x01", f"<!-- {SITE} -->", "<image:image></image:image>"]
FILES = [
    f'<?xml version="1.0" encoding="UTF-8"?><urlset><url><loc>{SITE}/é</loc><lastmod>2026</lastmod></url></urlset>',
    f'<?xml version="1.0" encoding="shift_jis"?><sitemapindex><sitemap><loc>{SITE}/s</loc></sitemap></sitemapindex>',
    '<feed><entry><link rel="alternate" href="/a"/><updated>2026</updated></entry></feed>',
    f"<rss><channel><item><link><![CDATA[{SITE}/a]]></link></item></channel></rss>",
    f"{SITE}/a\n{SITE}/b\n",
]
MARKUP = ["</", "/>", "<!--", "-->", "<![CDATA[", "]]>", "&#", "<urlset>", "<url>", "<loc>", "<image>", "http://["]


def encoded(text, chance):
    body = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), errors="replace")
    return gzip.compress(body, mtime=0) if chance.random() < 0.3 else body


def test_faults_between_entries_lose_none():
    chance = random.Random(1)
    for _ in range(300 * ROUNDS):
        urls = [f"{SITE}/p{number}?a=1&copy=2" for number in range(chance.randint(1, 8))]
        entries = (chance.choice(NOISE) + chance.choice(ENTRIES).format(url) for url in urls)
        xml = f"<urlset>{''.join(entries)}</urlset>"
        sitemap = parse_sitemap(encoded(xml, chance), SITE)
        assert ([url for url, _lastmod in sitemap.pages], sitemap.problem) == (urls, None), xml


def test_damaged_sitemaps_give_only_web_addresses():
    chance = random.Random(2)
    for _ in range(1_000 * ROUNDS):
        body = encoded(damaged(chance.choice(FILES), chance, [*ODD_PIECES, *MARKUP]), chance)
        place = chance.randint(0, len(body))
        body = body[:place] + chance.randbytes(1) + body[place + chance.choice([0, 1, len(body)]) :]
        begins_like_sitemap(body)
        sitemap = parse_sitemap(body, chance.choice([SITE, ""]))
        urls = [url for url, _lastmod in sitemap.pages] + sitemap.children
        assert all(url.startswith(("http://", "https://")) for url in urls), body
