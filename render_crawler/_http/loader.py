"""The loader of --mode static."""

from render_crawler._http.document import snapshot_without_tab
from render_crawler._http.document_fetcher import DocumentFetcher
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.visitor_fetch import fetch_as_visitor, with_state_after
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.settings import Settings

DEFAULT_CONCURRENCY = 16


class HttpLoader:
    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._documents = DocumentFetcher(settings, fetcher)
        self.capacity = settings.options.concurrency or DEFAULT_CONCURRENCY

    async def load(self, job: Job) -> Snapshot | Failure:
        document, state = await fetch_as_visitor(self._documents, job)
        result = document if isinstance(document, Failure) else snapshot_without_tab(document, job)
        return with_state_after(result, job, state)

    async def close(self) -> None:
        """The fetcher is the caller's to close."""
