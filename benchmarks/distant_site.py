"""What the benchmark's own sites share: a server behind a simulated round trip, and the list of their pages."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web


class DistantSite:
    """A subclass answers requests, and has a selector `finished` that matches once a page has all its links."""

    def __init__(self, pages, round_trip):
        """`pages` has each page's path, with the paths that it links to."""
        self.pages = pages
        self.requested = set()
        self._round_trip = round_trip

    def answer(self, request):
        raise NotImplementedError

    @asynccontextmanager
    async def serving(self):
        runner = web.ServerRunner(web.Server(self._answer_late, access_log=None), shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()

    async def _answer_late(self, request):
        self.requested.add(request.path)
        await asyncio.sleep(self._round_trip)
        if request.path == "/robots.txt":
            return web.Response(text="User-agent: *\nDisallow:\n")
        return self.answer(request)
