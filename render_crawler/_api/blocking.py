"""Lets code that is not async iterate over a crawl."""

import asyncio
import queue
import threading
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing, suppress

from render_crawler._model.records import Page


def blocking(pages: AsyncGenerator[Page, None]) -> Generator[Page, None, None]:
    """Runs `pages` on an event loop in a thread of its own, and takes one page at a time from it."""
    loop = asyncio.new_event_loop()
    next_is_wanted = asyncio.Semaphore(0)
    # Pages, and at the end the error, or None if there was none.
    results: queue.SimpleQueue[Page | BaseException | None] = queue.SimpleQueue()

    async def pass_pages_on() -> None:
        async with aclosing(pages):
            async for page in pages:
                results.put(page)
                await next_is_wanted.acquire()

    task = loop.create_task(pass_pages_on())

    def run_loop() -> None:
        try:
            loop.run_until_complete(task)
        except BaseException as error:
            results.put(error)
        else:
            results.put(None)

    thread = threading.Thread(target=run_loop, daemon=True)
    thread.start()
    try:
        while isinstance(result := results.get(), Page):
            yield result
            loop.call_soon_threadsafe(next_is_wanted.release)
        if result is not None:
            raise result
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        with suppress(RuntimeError):
            loop.close()
