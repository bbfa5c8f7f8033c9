"""Reads an HTML response as a client without JavaScript does."""

import time
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._extract.charset import decode_body
from render_crawler._extract.gist import with_links
from render_crawler._extract.page_data import Extra, extract, extras_for_checks
from render_crawler._extract.parsed_page import Side
from render_crawler._extract.refresh import Refresh
from render_crawler._extract.script_changes import Content
from render_crawler._extract.small_pages import is_small_page
from render_crawler._extract.xml_pages import XML_TYPES, xhtml_as_html
from render_crawler._http.browser_client import Shown
from render_crawler._http.document import Document, headers_by_name, too_many_links
from render_crawler._http.page_kinds import HTML_TYPE
from render_crawler._http.response import Response
from render_crawler._model.enums import LoadedBy, Mode, Via
from render_crawler._model.loading import Failure, Job, Shortcut, Snapshot
from render_crawler._model.options import Options
from render_crawler._model.records import Link
from render_crawler._policy.not_found import may_be_app_shell
from render_crawler._urls.identity import Identity
from render_crawler._workers.pool import WorkerPool

# A page that sets a cookie and reloads itself within this time is a cookie redirect.
_COOKIE_RELOAD_SECONDS = 1


def redirect_link(target: str, *, rendered: bool | None) -> Link:
    return Link(target, "", static=True, rendered=rendered, via=Via.REDIRECT.value)


class _Served(Struct, frozen=True, kw_only=True):
    """What parsing needs of a response, as plain data that can go to a worker process."""

    url: str
    headers: dict[str, str]
    body: bytes
    content_type: str
    is_xml: bool
    may_be_cut_short: bool
    from_headers: Snapshot


class _Parsed(Struct, frozen=True, kw_only=True):
    """`Document` explains these fields."""

    snapshot: Snapshot
    html: str
    encoding: str
    links: dict[str, Link]
    content: Content | None
    scripted: bool
    # How long the parsing took.
    seconds: float


class ServedPageReader:
    def __init__(self, options: Options, identity: Identity, workers: WorkerPool) -> None:
        self._workers = workers
        self._reads_forms = options.forms
        extras = [Extra.LINKS, *extras_for_checks(options)]
        if options.forms:
            extras.append(Extra.FORM_LINKS)
        if options.mode != Mode.STATIC:
            extras += [Extra.VIEW_HASH, Extra.CONTENT, Extra.FINGERPRINT]
        self._extras = extras
        self._is_static = options.mode == Mode.STATIC
        self._parse = partial(_parse, identity=identity, keeps_html=bool(options.save))

    async def read(
        self, job: Job, response: Response, from_headers: Snapshot, shown: Shown, seconds: float
    ) -> Document | Failure:
        """`from_headers` is what the status and the headers alone say. `seconds` is what is left of the timeout."""
        parse = partial(self._parse, extras=self._extras_for(job))
        media_type = shown.content_type or HTML_TYPE
        content_type = f"{media_type}; charset={shown.encoding}" if shown.encoding else response.header("Content-Type")
        served = _Served(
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


def _parse(served: _Served, *, identity: Identity, extras: list[Extra], keeps_html: bool) -> _Parsed | Failure | None:
    """None for an error page, of which the headers say all."""
    began = time.monotonic()
    decoded = decode_body(served.body, served.content_type)
    html = xhtml_as_html(decoded.text) if served.is_xml else decoded.text
    page = extract(
        html, served.url, served.headers, side=Side.SERVED, identity=identity, extras=extras, codec=decoded.codec
    )
    status = served.from_headers.status
    if status == 404 and not (page.scripted and may_be_app_shell(status, page.facts)):
        return None

    links = dict(page.links)
    redirect_to = None
    if page.refresh:
        target = identity.of(page.refresh.url)
        if _is_redirect(page.refresh, target, served):
            redirect_to = target
            links[target] = redirect_link(target, rendered=True)
        elif target != served.url:
            links[target] = redirect_link(target, rendered=None if page.scripted else True)
    if failure := too_many_links(links.values()):
        return failure

    # A page that has its end tag is whole, and its server merely miscounts.
    is_cut_short = served.may_be_cut_short and "</html>" not in decoded.text.lower()
    snapshot = replace(
        served.from_headers,
        is_html=True,
        settled=not is_cut_short,
        detail="the body was cut short" if is_cut_short else None,
        redirect_to=redirect_to,
        links=list(links.values()),
        served=page.facts,
        live=None if page.scripted else page.facts,
        gist=page.gist and with_links(page.gist, served.url, links),
        view_hash=page.view_hash,
        audit=page.audit,
        first_words=page.first_words,
        fingerprint="" if redirect_to else page.fingerprint,
    )
    return _Parsed(
        snapshot=snapshot,
        html=html if keeps_html else "",
        encoding=decoded.web_name,
        links=links,
        content=page.content,
        scripted=page.scripted and redirect_to is None,
        seconds=time.monotonic() - began,
    )


def _is_redirect(refresh: Refresh, target: str, served: _Served) -> bool:
    """True if the refresh makes the page a redirect."""
    if refresh.only_without_scripts:
        return False
    if target == served.url:
        return refresh.seconds <= _COOKIE_RELOAD_SECONDS and served.from_headers.cookies_changed
    return refresh.is_quick
