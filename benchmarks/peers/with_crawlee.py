import asyncio

import given
from crawlee import ConcurrencySettings
from crawlee.crawlers import PlaywrightCrawler
from crawlee.storage_clients import MemoryStorageClient


async def follow_links(context):
    if given.selector:
        await context.page.wait_for_selector(given.selector)
    await context.enqueue_links()


async def main():
    fixed = dict.fromkeys(["min_concurrency", "desired_concurrency", "max_concurrency"], given.concurrency)
    await PlaywrightCrawler(
        request_handler=follow_links,
        goto_options={"wait_until": given.load_state},
        concurrency_settings=ConcurrencySettings(**fixed),
        storage_client=MemoryStorageClient(),
        fingerprint_generator=None,
        browser_launch_options={"executable_path": given.browser, "args": given.flags, "chromium_sandbox": False},
    ).run([given.url])


asyncio.run(main())
