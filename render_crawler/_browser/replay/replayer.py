"""Loads a recorded page again and again, each time in a new tab of a browser that has no network."""

from dataclasses import replace

import msgspec

from render_crawler._browser.page.handover import Handover, Suspicion
from render_crawler._browser.page.reader import Loaded
from render_crawler._browser.renderer import Renderer
from render_crawler._browser.replay.playback import Replay
from render_crawler._browser.replay.recording_loader import RecordedLoad
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.loading import Failure
from render_crawler._model.settings import Settings

# Sockets do not stop where requests do. The rule also holds for hosts that are given as numbers, and for proxies.
_NO_NETWORK_FLAG = "--host-resolver-rules=MAP * ~NOTFOUND"


class _NoHandover(Handover):
    """A failure often leaves a spinner, which is then the result and no reason for doubt."""

    def needs_plain_mode(self, url: str, suspicion: Suspicion) -> bool:
        return False


class Replayer:
    def __init__(self, settings: Settings, fetcher: Fetcher, load: RecordedLoad) -> None:
        options = settings.options
        if options.wait_for:
            # The element may be just what a failure takes away.
            options = replace(options, wait_for=None, wait=load.seconds)
        browser = replace(settings.browser, args=(*settings.browser.args, _NO_NETWORK_FLAG))
        handover = None if load.plain else _NoHandover(_ignore_notice)
        self._renderer = Renderer(
            replace(settings, options=options, browser=browser), fetcher, _ignore_notice, None, handover
        )
        self._seconds = options.timeout + options.wait
        self._load = load
        # A page that reloads itself is then shown the same bytes, instead of being left for the crawl to request.
        served = msgspec.structs.replace(load.document.snapshot, cookies_changed=False)
        self._document = replace(load.document, snapshot=served)

    async def load(self, replay: Replay) -> Loaded | Failure:
        result = await self._renderer.render(self._load.job, self._document, None, self._seconds, replay)
        return result if isinstance(result, Failure) else result.loaded

    async def aclose(self) -> None:
        self._load.recording.close()
        await self._renderer.close()


def _ignore_notice(text: str) -> None:
    """The browser of the real load has said the same."""
