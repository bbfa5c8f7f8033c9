"""Keeps a good page out of the log until the caller asks for one."""

import asyncio


class Demand:
    """A page in the log is never loaded again, so a Python caller that stopped before taking it would never get it.

    A page that waits here still counts as queued. The command line never pauses the demand.
    """

    def __init__(self) -> None:
        self._is_wanted = asyncio.Event()
        self._is_wanted.set()
        self.pages_waiting = 0

    def pause(self) -> None:
        self._is_wanted.clear()

    def resume(self) -> None:
        self._is_wanted.set()

    async def until_page_is_wanted(self) -> None:
        """Record the page without another `await`, or a second page could be let through for the same wish."""
        self.pages_waiting += 1
        try:
            while not self._is_wanted.is_set():
                await self._is_wanted.wait()
        finally:
            self.pages_waiting -= 1
