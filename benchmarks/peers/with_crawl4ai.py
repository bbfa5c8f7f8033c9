import asyncio
import os

import given
from playwright.async_api import BrowserType

# Keeps one of its dependencies from downloading a price list on import.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

import crawl4ai

real_launch = BrowserType.launch


def launch_our_browser(self, **options):
    """Crawl4AI offers no way to name an executable."""
    return real_launch(self, **options | {"executable_path": given.browser, "channel": None})


async def main():
    BrowserType.launch = launch_our_browser
    config = crawl4ai.CrawlerRunConfig(
        deep_crawl_strategy=crawl4ai.BFSDeepCrawlStrategy(max_depth=99),
        wait_until=given.load_state,
        wait_for=given.selector and f"css:{given.selector}",
        semaphore_count=given.concurrency,
        # Links only, no cache of its own and no pauses.
        prefetch=True,
        cache_mode=crawl4ai.CacheMode.BYPASS,
        **dict.fromkeys(["mean_delay", "max_range", "delay_before_return_html"], 0),
    )
    async with crawl4ai.AsyncWebCrawler(config=crawl4ai.BrowserConfig(extra_args=given.flags)) as crawler:
        await crawler.arun(given.url, config=config)


asyncio.run(main())
