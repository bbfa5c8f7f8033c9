"""Lets code that is not async iterate over a crawl."""

import asyncio
import atexit
import sys
import threading
from collections.abc import Generator
from contextlib import aclosing, closing

from render_crawler._api.page_stream import PageStream
from render_crawler._model.records import Page


def blocking(stream: PageStream) -> Generator[Page, None, None]:
    """Runs `stream` on an event loop in a thread of its own, and takes one page at a time from it."""
    loop = _new_loop()
    must_close = asyncio.Event()

    async def keep_open() -> None:
        async with aclosing(stream):
            await must_close.wait()

    def run_loop() -> None:
        with closing(loop):
            loop.run_until_complete(keep_open())

    def close() -> None:
        atexit.unregister(close)
        if thread.is_alive():
            loop.call_soon_threadsafe(must_close.set)
        # The garbage collector can close a generator in any thread.
        if thread is not threading.current_thread():
            thread.join()

    thread = threading.Thread(target=run_loop, daemon=True)
    thread.start()
    # For a generator that is never closed.
    atexit.register(close)
    try:
        while asyncio.run_coroutine_threadsafe(stream.has_next(), loop).result():
            # Taken here, so that a Ctrl-C during the wait leaves the page with the stream, which queues it again.
            yield stream.take()
    finally:
        close()


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        # Jupyter makes the selector loop the default there, and that one cannot start a browser.
        return asyncio.ProactorEventLoop()
    return asyncio.new_event_loop()
