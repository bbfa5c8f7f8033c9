"""Proves, for `doctor`, that a page really renders."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from render_crawler._browser.loader import BrowserLoader
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.folder import serve_folder
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Failure, Job
from render_crawler._model.options import Options
from render_crawler._model.settings import BrowserSettings, Settings

_PAGE = Path(__file__).with_name("selftest.html")


async def render_a_page(browser: BrowserSettings, notice: Callable[[str], None]) -> str:
    """Returns which browser did it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "index.html").write_bytes(_PAGE.read_bytes())
        async with serve_folder(Path(folder), "/", spa=False) as origin:
            settings = Settings(Options(), (f"{origin}/",), browser)
            fetcher = Fetcher(settings, notice)
            try:
                loader = await BrowserLoader.start(settings, fetcher, notice)
                try:
                    result = await loader.load(Job(url=f"{origin}/"))
                finally:
                    await loader.close()
            finally:
                await fetcher.close()
    if isinstance(result, Failure) or not any(link.rendered for link in result.links):
        cause = result.detail if isinstance(result, Failure) else "its script did not run"
        raise CrawlError(f"{loader.chromium.description} cannot render a test page ({cause}). Install a newer one.")
    return loader.chromium.description
