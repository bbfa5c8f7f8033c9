"""The part of reading a response that may run in a worker process.

Each worker imports this module before its first page, so it leaves out the HTTP client and the event loop.
"""

import time

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._extract.charset import decode_body
from render_crawler._extract.gist import with_links
from render_crawler._extract.link_limits import too_many_links
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._extract.refresh import Refresh
from render_crawler._extract.script_changes import Content
from render_crawler._extract.xml_pages import xhtml_as_html
from render_crawler._model.enums import Via
from render_crawler._model.loading import Failure, Snapshot
from render_crawler._model.records import Link
from render_crawler._policy.not_found import may_be_app_shell
from render_crawler._urls.identity import Identity

# A page that sets a cookie and reloads itself within this time is a cookie redirect.
_COOKIE_RELOAD_SECONDS = 1


def redirect_link(target: str, *, rendered: bool | None) -> Link:
    return Link(target, "", static=True, rendered=rendered, via=Via.REDIRECT.value)


class Served(Struct, frozen=True, kw_only=True):
    """What parsing needs of a response, as plain data that can go to a worker process."""

    url: str
    headers: dict[str, str]
    body: bytes
    content_type: str
    is_xml: bool
    may_be_cut_short: bool
    from_headers: Snapshot


class Parsed(Struct, frozen=True, kw_only=True):
    """`Document` explains these fields."""

    snapshot: Snapshot
    html: str
    encoding: str
    links: dict[str, Link]
    content: Content | None
    scripted: bool
    has_styles_or_frames: bool
    # How long the parsing took.
    seconds: float


def parse_served(
    served: Served, *, identity: Identity, extras: list[Extra], keeps_html: bool, selector: str | None
) -> Parsed | Failure | None:
    """None for an error page, of which the headers say all."""
    began = time.monotonic()
    decoded = decode_body(served.body, served.content_type)
    html = xhtml_as_html(decoded.text) if served.is_xml else decoded.text
    page = extract(
        html,
        served.url,
        served.headers,
        side=Side.SERVED,
        identity=identity,
        extras=extras,
        codec=decoded.codec,
        selector=selector,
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
    return Parsed(
        snapshot=snapshot,
        html=html if keeps_html else "",
        encoding=decoded.web_name,
        links=links,
        content=page.content,
        scripted=page.scripted and redirect_to is None,
        has_styles_or_frames=page.has_styles_or_frames,
        seconds=time.monotonic() - began,
    )


def _is_redirect(refresh: Refresh, target: str, served: Served) -> bool:
    """True if the refresh makes the page a redirect."""
    if refresh.only_without_scripts:
        return False
    if target == served.url:
        return refresh.seconds <= _COOKIE_RELOAD_SECONDS and served.from_headers.cookies_changed
    return refresh.is_quick
