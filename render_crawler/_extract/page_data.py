"""Reads a page's HTML into plain data. The served and the live page go through the same code."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct

from render_crawler._extract.anchors import read_anchor_links, read_anchors
from render_crawler._extract.assets import read_assets
from render_crawler._extract.dom import attribute
from render_crawler._extract.facts import read_facts
from render_crawler._extract.forms import form_links
from render_crawler._extract.gist import read_gist, read_words_hash, sample_of_gist
from render_crawler._extract.links import read_links
from render_crawler._extract.main_text import main_text
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.refresh import Refresh, read_refresh
from render_crawler._extract.script_changes import Content, read_content
from render_crawler._extract.scripts import may_run_scripts, script_fingerprint
from render_crawler._extract.served_forms import read_forms
from render_crawler._extract.structured_data import read_structured_data
from render_crawler._extract.text_sketch import sketch_of
from render_crawler._extract.view_hash import read_view_hash
from render_crawler._model.audit import Audit
from render_crawler._model.enums import CheckKind
from render_crawler._model.gist import Gist
from render_crawler._model.options import Options
from render_crawler._model.records import Facts, Link
from render_crawler._urls.identity import Identity

_FIRST_WORDS_LENGTH = 300


class Extra(Enum):
    """The parts of `PageData` that cost time and that not every caller needs. They stay empty unless asked for."""

    LINKS = auto()
    # The addresses that GET forms lead to, among the links.
    FORM_LINKS = auto()
    FINGERPRINT = auto()
    # Of a scripted page too, for a mode that may record it without rendering it.
    GIST_BEFORE_SCRIPTS = auto()
    # In place of the whole gist.
    SAMPLE_OF_GIST = auto()
    WORDS_HASH = auto()
    VIEW_HASH = auto()
    ELEMENT_IDS = auto()
    CONTENT = auto()
    ASSETS = auto()
    ANCHORS = auto()
    STYLES = auto()
    FRAMES = auto()


def extras_for_checks(options: Options) -> list[Extra]:
    """What --check needs of every page."""
    extras = {CheckKind.ASSETS: Extra.ASSETS, CheckKind.ANCHORS: Extra.ANCHORS}
    return [extra for kind, extra in extras.items() if kind in options.check_kinds]


class PageData(Struct, frozen=True, kw_only=True):
    """All that is read from one side of a page. It holds no element, so it can be sent to another process."""

    facts: Facts
    # None for a scripted page, unless it is asked for.
    gist: Gist | None
    refresh: Refresh | None
    # True for served HTML that scripts could turn into another page.
    scripted: bool
    # True if it has a style sheet or a frame, as far as those were asked about.
    has_styles_or_frames: bool
    # By target, in document order.
    links: dict[str, Link]
    # Only for a scripted page.
    fingerprint: str
    # Only for a page that is not scripted, since it stands for what a visitor sees in the end.
    view_hash: str | None
    words_hash: str
    element_ids: frozenset[str]
    # The parts that one side alone can give.
    audit: Audit
    content: Content | None
    first_words: str


def extract(
    html: str,
    url: str,
    headers: Mapping[str, str],
    *,
    side: Side,
    identity: Identity,
    extras: Collection[Extra] = (),
    codec: str = "utf-8",
    unseen_lines: Sequence[str] = (),
    selector: str | None = None,
) -> PageData:
    """`ParsedPage` explains the arguments."""
    page = ParsedPage(html, url, headers, side, codec, unseen_lines, selector)
    scripted = side is Side.SERVED and may_run_scripts(page)
    # Where no script runs, a browser shows the very links that were served. Otherwise only rendering can tell.
    links_rendered = None if scripted else True
    links = read_links(page, identity, links_rendered) if Extra.LINKS in extras else {}
    if Extra.FORM_LINKS in extras:
        for target, link in form_links(read_forms(page), url, identity, rendered=links_rendered).items():
            links.setdefault(target, link)
    gist_of = sample_of_gist if Extra.SAMPLE_OF_GIST in extras else read_gist
    return PageData(
        facts=read_facts(page),
        gist=gist_of(page) if Extra.GIST_BEFORE_SCRIPTS in extras or not scripted else None,
        refresh=read_refresh(page),
        scripted=scripted,
        has_styles_or_frames=_has_styles_or_frames(page, extras),
        links=links,
        fingerprint=script_fingerprint(page) if Extra.FINGERPRINT in extras and scripted else "",
        view_hash=read_view_hash(page) if Extra.VIEW_HASH in extras and not scripted else None,
        words_hash=read_words_hash(page) if Extra.WORDS_HASH in extras else "",
        element_ids=_element_ids(page) if Extra.ELEMENT_IDS in extras else frozenset(),
        audit=Audit(
            text_sketch=sketch_of(main_text(page)),
            structured_data_left_out=read_structured_data(page).is_cut,
            assets=read_assets(page, identity, scripted=scripted) if Extra.ASSETS in extras else (),
            anchors=read_anchors(page) if Extra.ANCHORS in extras else (),
            anchor_links=read_anchor_links(page, identity) if Extra.ANCHORS in extras else (),
        ),
        content=read_content(page) if Extra.CONTENT in extras and (scripted or side is Side.LIVE) else None,
        first_words=main_text(page)[:_FIRST_WORDS_LENGTH],
    )


def _has_styles_or_frames(page: ParsedPage, extras: Collection[Extra]) -> bool:
    if Extra.STYLES in extras and page.select("style, link[rel~=stylesheet i]"):
        return True
    return Extra.FRAMES in extras and bool(page.elements("iframe") or page.elements("frame"))


def _element_ids(page: ParsedPage) -> frozenset[str]:
    return frozenset(attribute(element, "id") for element in page.select("[id]"))
