"""Makes a good page's Markdown and its --extract results from its HTML."""

from functools import partial, reduce

from msgspec.structs import replace

from render_crawler._extract.fields import extract_fields
from render_crawler._extract.markdown import read_markdown
from render_crawler._extract.parsed_page import Side
from render_crawler._model.enums import LoadedBy, SaveKind
from render_crawler._model.loading import Failure, Snapshot
from render_crawler._model.options import Options
from render_crawler._policy.content_gaps import with_content_gap
from render_crawler._workers.pool import WorkerPool


class PageContents:
    def __init__(self, options: Options, workers: WorkerPool) -> None:
        self._save = options.save
        self._content_selector = options.content
        self._fields = options.fields
        self._workers = workers

    async def read(self, url: str, snapshot: Snapshot) -> Snapshot:
        """Fills in `content` and `data`. A reused page has them already."""
        if snapshot.reused:
            return snapshot
        if SaveKind.HTML in self._save:
            snapshot = replace(snapshot, content={SaveKind.HTML.value: snapshot.source})
        if SaveKind.MARKDOWN in self._save:
            snapshot = await self._with_markdown(snapshot.final_url or url, snapshot)
        if self._fields:
            snapshot = await self._with_fields(snapshot.final_url or url, snapshot)
        return snapshot

    async def _with_markdown(self, url: str, snapshot: Snapshot) -> Snapshot:
        html, side = _fullest_html(snapshot)
        markdown = await self._workers.run(partial(read_markdown, html, url, side, self._content_selector))
        if isinstance(markdown, Failure):
            gap = f"no Markdown was saved: {markdown.detail}"
            return replace(snapshot, detail=with_content_gap(snapshot.detail, gap))
        detail = reduce(with_content_gap, markdown.gaps, snapshot.detail)
        return replace(snapshot, content=snapshot.content | {SaveKind.MARKDOWN.value: markdown.text}, detail=detail)

    async def _with_fields(self, url: str, snapshot: Snapshot) -> Snapshot:
        html, side = _fullest_html(snapshot)
        extracted = await self._workers.run(partial(extract_fields, html, url, side, self._fields))
        if isinstance(extracted, Failure):
            errors = {field.name: extracted.detail for field in self._fields}
            return replace(snapshot, data_errors=errors | snapshot.data_errors)
        data = extracted.data | snapshot.data
        return replace(snapshot, data=data, data_errors=extracted.errors | snapshot.data_errors)


def _fullest_html(snapshot: Snapshot) -> tuple[str, Side]:
    side = Side.SERVED if snapshot.loaded is LoadedBy.HTTP else Side.LIVE
    return snapshot.shown_html or snapshot.source, side
