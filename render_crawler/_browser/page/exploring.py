"""Looks for more links in a page that has been read, by working its controls."""

import asyncio
import logging
from dataclasses import dataclass, field

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.debug_log import log_page
from render_crawler._browser.page.clicking import Clicker
from render_crawler._browser.page.control_memory import ControlMemory
from render_crawler._browser.page.script_results import LiveLink, Reading
from render_crawler._browser.page.tab import Tab
from render_crawler._http.document import Document
from render_crawler._model.loading import Job
from render_crawler._model.options import Options

logger = logging.getLogger(__name__)


@dataclass
class Explored:
    links: list[LiveLink] = field(default_factory=list)
    # True if the deadline, or a control that broke the page, ended the exploring.
    cut_off: bool = False
    # True if anything was done to the page, so that it may no longer be as it was read.
    touched: bool = False


class Explorer:
    """Serves a whole crawl, and remembers what its pages' controls gave."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._control_memory = ControlMemory()

    async def explore(self, tab: Tab, job: Job, document: Document, reading: Reading, stop_at: float) -> Explored:
        """`stop_at` is on the event loop's clock."""
        if not self._options.click or job.verify_only:
            return Explored()
        loop = asyncio.get_running_loop()
        clicker = Clicker(tab, job, document, reading, self._control_memory)
        explored = Explored(touched=True)
        began = loop.time()
        # The page has been read already, and a control that hangs or breaks it takes nothing from that.
        try:
            async with asyncio.timeout_at(stop_at):
                await clicker.explore()
        except TimeoutError:
            explored.cut_off = True
            pending = tab.observers.pending_loads.describe()
            milliseconds = (loop.time() - began) * 1000
            message = "the deadline cut off the clicking after %.0f ms; pending: %s"
            log_page(logger, job.url, message, milliseconds, pending)
        except ProtocolError:
            explored.cut_off = True
            log_page(logger, job.url, "a control broke the page, which ends the clicking")
        explored.links = list(clicker.found.values())
        log_page(
            logger,
            job.url,
            "clicking took %.0f ms (clicks: %d, new links: %d)",
            (loop.time() - began) * 1000,
            clicker.click_count,
            len(clicker.found),
        )
        return explored
