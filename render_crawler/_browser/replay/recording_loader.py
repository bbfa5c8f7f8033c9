"""The loader that renders as in any crawl, and keeps what it takes to load the last page again."""

from dataclasses import dataclass

from msgspec.structs import replace

from render_crawler._browser.loader import BrowserLoader
from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.renderer import Renderer, TimedLoad
from render_crawler._browser.replay.playback import Recorder
from render_crawler._browser.replay.recording import Exchange, Recording
from render_crawler._http.document import Document
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Job, Shortcut, Snapshot
from render_crawler._model.settings import Settings


@dataclass(frozen=True, kw_only=True)
class RecordedLoad:
    # Its state is what the tab was given.
    job: Job
    document: Document
    rendered: Rendered
    plain: bool
    seconds: float
    recording: Recording
    asked_for: tuple[Exchange, ...]


class RecordingLoader(BrowserLoader):
    """Takes one job at a time."""

    def __init__(self, settings: Settings, fetcher: Fetcher, notify: Notify, cores: float | None) -> None:
        super().__init__(settings, fetcher, notify, cores)
        self._recording = Recording()
        # None if the last page needed no tab.
        self.last_load: RecordedLoad | None = None

    async def load(self, job: Job) -> Snapshot | Failure:
        if not job.is_probe:
            self.last_load = None
        result = await super().load(job)
        if isinstance(result, Failure):
            return result
        if result.redirect_to and not job.is_probe:
            # The next page may get other answers for the same requests, as it does after a sign-in.
            self._recording = Recording()
        # Another attempt would only get the recorded failures again.
        return replace(result, passing_failures={})

    async def _render(
        self, renderer: Renderer, job: Job, document: Document, shortcut: Shortcut | None, seconds: float
    ) -> TimedLoad | Failure:
        recorder = Recorder(self._recording)
        result = await renderer.render(job, document, shortcut, seconds, recorder)
        if not isinstance(result, Failure) and not job.is_probe:
            self.last_load = RecordedLoad(
                job=job,
                document=document,
                rendered=result.loaded.rendered,
                plain=renderer.chromium.plain,
                seconds=seconds - result.seconds_left,
                recording=self._recording,
                asked_for=tuple(recorder.asked_for),
            )
        return result
