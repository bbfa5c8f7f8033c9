"""Proves, for `doctor`, that a page really renders."""

import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from render_crawler._browser.loader import BrowserLoader
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.folder import serve_folder
from render_crawler._model.errors import CrawlError
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Job
from render_crawler._model.options import Options
from render_crawler._model.settings import BrowserSettings, Settings

_PAGE = Path(__file__).with_name("selftest.html")


async def render_a_page(browser: BrowserSettings, notify: Notify) -> str:
    """Returns which browser did it."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "index.html").write_bytes(_PAGE.read_bytes())
        origin = await stack.enter_async_context(serve_folder(folder, "/", spa=False, withheld=set()))
        url = f"{origin}/"
        settings = Settings(options=Options(), seeds=(url,), browser=browser)
        fetcher = Fetcher(settings, notify)
        stack.push_async_callback(fetcher.close)
        loader = await BrowserLoader.start(settings, fetcher, notify)
        stack.push_async_callback(loader.close)
        result = await loader.load(Job(url=url))

    description = loader.chromium.description
    if isinstance(result, Failure):
        cause = result.detail
    elif not any(link.rendered for link in result.links):
        cause = "its script did not run"
    else:
        return description
    raise CrawlError(f"{description} cannot render a test page ({cause}). Install a newer one.")
