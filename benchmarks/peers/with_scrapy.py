import given
from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy_playwright.page import PageMethod


def rendered(url):
    steps = [PageMethod("wait_for_selector", given.selector)] if given.selector else []
    goto = {"wait_until": given.load_state}
    return Request(
        url, meta={"playwright": True, "playwright_page_methods": steps, "playwright_page_goto_kwargs": goto}
    )


class Rendering(Spider):
    name = "rendering"
    extractor = LinkExtractor()

    async def start(self):
        yield rendered(given.url)

    def parse(self, response):
        return [rendered(link.url) for link in self.extractor.extract_links(response)]


settings = dict.fromkeys(["CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN"], given.concurrency) | {
    "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
    "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": given.browser, "args": given.flags},
    "LOG_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}
process = CrawlerProcess(settings)
process.crawl(Rendering)
process.start()
