"""Reads start URLs from a sitemap or a feed on disk."""

import math

from render_crawler._extract.sitemaps import SitemapParser
from render_crawler._model.errors import InputError


def sitemap_urls(raw: bytes, file_name: str) -> list[str]:
    """The sitemaps that an index lists become start URLs too, and are read as such."""
    parser = SitemapParser(raw, "", most_urls=math.inf)
    for _ in parser.steps():
        pass
    sitemap = parser.sitemap
    if sitemap.problem:
        raise InputError(f"{file_name} {sitemap.problem}. Mend it, or give the sitemap's URL to read what can be read.")
    urls = [url for url, _lastmod in sitemap.pages] + sitemap.children
    if not urls:
        raise InputError(f"{file_name} is a sitemap that lists no page. Give another, or the site's address.")
    return urls
