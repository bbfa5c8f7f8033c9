"""Scrapy without a browser. Arguments: URL, and the file that gets the URL of each page."""

import re
import sys
from pathlib import Path

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

url, visited = sys.argv[1], []


class Plain(Spider):
    name = "plain"
    extractor = LinkExtractor(allow=f"^{re.escape(url)}")

    async def start(self):
        yield Request(url)

    def parse(self, response):
        if isinstance(response, HtmlResponse):
            visited.append(response.url.partition("#")[0])
            yield from (Request(link.url) for link in self.extractor.extract_links(response))


settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": 16, "LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False}
process = CrawlerProcess(settings)
process.crawl(Plain)
process.start()
Path(sys.argv[2]).write_text("\n".join(visited))
