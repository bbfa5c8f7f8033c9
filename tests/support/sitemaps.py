"""Reads a sitemap at once, where a crawl does so in steps."""

from render_crawler._extract.sitemaps import SitemapParser


def parse_sitemap(body, url):
    parser = SitemapParser(body, url)
    for _ in parser.steps():
        pass
    return parser.sitemap
