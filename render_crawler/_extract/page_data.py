"""Reads a page's HTML into plain data. The served and the live page go through the same code."""

from collections.abc import Collection, Mapping
from enum import Enum, auto

from msgspec import Struct

from render_crawler._extract.dom import attribute
from render_crawler._extract.facts import read_facts
from render_crawler._extract.forms import form_links
from render_crawler._extract.gist import read_gist
from render_crawler._extract.links import read_links
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.refresh import Refresh, read_refresh
from render_crawler._extract.scripts import may_run_scripts, script_fingerprint
from render_crawler._extract.served_forms import read_forms
from render_crawler._extract.view_hash import read_view_hash
from render_crawler._model.gist import Gist
from render_crawler._model.records import Facts, Link
from render_crawler._urls.identity import Identity


class Extra(Enum):
    """The parts of `PageData` that cost time and that not every caller needs. They stay empty unless asked for."""

    LINKS = auto()
    # The addresses that GET forms lead to, among the links.
    FORM_LINKS = auto()
    FINGERPRINT = auto()
    # Of a scripted page too, for a mode that may record it without rendering it.
    GIST_BEFORE_SCRIPTS = auto()
    VIEW_HASH = auto()
    ELEMENT_IDS = auto()


class PageData(Struct, frozen=True, kw_only=True):
    """All that is read from one side of a page. It holds no element, so it can be sent to another process."""

    facts: Facts
    # None for a scripted page, unless it is asked for.
    gist: Gist | None
    refresh: Refresh | None
    # True for served HTML that scripts could turn into another page.
    scripted: bool
    # By target, in document order.
    links: dict[str, Link]
    # Only for a scripted page.
    fingerprint: str
    # Only for a page that is not scripted, since it stands for what a visitor sees in the end.
    view_hash: str | None
    element_ids: frozenset[str]


def extract(
    html: str,
    url: str,
    headers: Mapping[str, str],
    *,
    side: Side,
    identity: Identity,
    extras: Collection[Extra] = (),
    codec: str = "utf-8",
) -> PageData:
    """`headers` are those of the response, by lower-case name. `codec` is the encoding that the page came in."""
    page = ParsedPage(html, url, headers, side, codec)
    scripted = side is Side.SERVED and may_run_scripts(page)
    # Where no script runs, a browser shows the very links that were served. Otherwise only rendering can tell.
    links_rendered = None if scripted else True
    links = read_links(page, identity, links_rendered) if Extra.LINKS in extras else {}
    if Extra.FORM_LINKS in extras:
        for target, link in form_links(read_forms(page), url, identity, rendered=links_rendered).items():
            links.setdefault(target, link)
    return PageData(
        facts=read_facts(page),
        gist=read_gist(page) if Extra.GIST_BEFORE_SCRIPTS in extras or not scripted else None,
        refresh=read_refresh(page),
        scripted=scripted,
        links=links,
        fingerprint=script_fingerprint(page) if Extra.FINGERPRINT in extras and scripted else "",
        view_hash=read_view_hash(page) if Extra.VIEW_HASH in extras and not scripted else None,
        element_ids=_element_ids(page) if Extra.ELEMENT_IDS in extras else frozenset(),
    )


def _element_ids(page: ParsedPage) -> frozenset[str]:
    return frozenset(attribute(element, "id") for element in page.select("[id]"))
