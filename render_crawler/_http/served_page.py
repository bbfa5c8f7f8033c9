"""Reads an HTML response as a client without JavaScript does."""

import time
from functools import partial

from msgspec.structs import replace

from render_crawler._extract.page_data import Extra, extras_for_checks
from render_crawler._extract.small_pages import is_small_page
from render_crawler._extract.xml_pages import XML_TYPES
from render_crawler._http.browser_client import Shown
from render_crawler._http.document import Document, headers_by_name
from render_crawler._http.page_kinds import HTML_TYPE
from render_crawler._http.response import Response
from render_crawler._http.served_parsing import Served, parse_served
from render_crawler._model.enums import LoadedBy, Mode, SaveKind
from render_crawler._model.loading import Failure, Job, Shortcut, Snapshot
from render_crawler._model.options import Options
from render_crawler._urls.identity import Identity
from render_crawler._workers.pool import WorkerPool


class ServedPageReader:
    def __init__(self, options: Options, identity: Identity, workers: WorkerPool) -> None:
        self._workers = workers
        self._reads_forms = options.forms
        extras = [Extra.LINKS, *extras_for_checks(options)]
        if options.forms:
            extras.append(Extra.FORM_LINKS)
        if options.mode != Mode.STATIC:
            extras += [Extra.VIEW_HASH, Extra.CONTENT, Extra.FINGERPRINT]
        if options.mode != Mode.STATIC and SaveKind.MARKDOWN in options.save:
            extras.append(Extra.STYLES)
        if options.mode != Mode.STATIC and options.reads_what_is_shown:
            extras.append(Extra.FRAMES)
        self._extras = extras
        self._is_static = options.mode == Mode.STATIC
        self._parse = partial(parse_served, identity=identity, keeps_html=options.keeps_html, selector=options.content)

    async def read(
        self, job: Job, response: Response, from_headers: Snapshot, shown: Shown, seconds: float
    ) -> Document | Failure:
        """`from_headers` is what the status and the headers alone say. `seconds` is what is left of the timeout."""
        parse = partial(self._parse, extras=self._extras_for(job))
        media_type = shown.content_type or HTML_TYPE
        content_type = f"{media_type}; charset={shown.encoding}" if shown.encoding else response.header("Content-Type")
        served = Served(
            url=response.url,
            headers=headers_by_name(response),
            body=response.body,
            content_type=content_type,
            is_xml=media_type in XML_TYPES,
            may_be_cut_short=response.may_be_cut_short,
            from_headers=from_headers,
        )
        began = time.monotonic()
        # The entities of a small XML document can stand for a large one.
        is_small = not served.is_xml and is_small_page(served.body, served.headers, reads_forms=self._reads_forms)
        parsed = await self._workers.run(partial(parse, served), seconds, is_quick=is_small)
        if parsed is None:
            return Document(response, from_headers)
        if isinstance(parsed, Failure):
            return replace(parsed, loaded=LoadedBy.HTTP)
        return Document(
            response,
            parsed.snapshot,
            html=parsed.html,
            media_type=media_type,
            encoding=parsed.encoding,
            links=parsed.links,
            content=parsed.content,
            scripted=parsed.scripted,
            has_styles_or_frames=parsed.has_styles_or_frames,
            seconds_waited=time.monotonic() - began - parsed.seconds,
        )

    def _extras_for(self, job: Job) -> list[Extra]:
        extras = list(self._extras)
        may_be_recorded_as_served = self._is_static or Shortcut.HTTP in job.shortcuts.values()
        if may_be_recorded_as_served:
            extras.append(Extra.GIST_BEFORE_SCRIPTS)
        if job.may_sample_gist:
            extras.append(Extra.SAMPLE_OF_GIST)
        return extras
