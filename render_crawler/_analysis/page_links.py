"""What scripts did to one page's links."""

from msgspec import Struct

from render_crawler._extract.volatile_text import without_volatile_parameters
from render_crawler._model.enums import ServedOnly, Via
from render_crawler._model.records import Link, Page
from render_crawler._urls.parts import without_route
from render_crawler._urls.placeholders import is_placeholder

_MOST_KEPT = 10


class PageLinks(Struct, frozen=True, gc=False):
    """How many links, forms aside, a page has both before and after scripts, only after them, and only before."""

    both: int
    js_only: int
    static_only: int
    # Served links of a page whose scripts were not run.
    unverified: int
    # The first few served links that scripts take away, and how many there are.
    removed: tuple[Link, ...]
    removed_count: int
    # The first few links whose `nofollow` scripts change.
    nofollow_changed: tuple[Link, ...]
    # The URLs of the served links that scripts give another address before anybody can follow them.
    replaced: tuple[str, ...]
    # True if scripts move to another page, and a served refresh takes clients without them there too.
    is_redirect_for_all: bool

    @property
    def served(self) -> int:
        return self.both + self.static_only + self.unverified

    @property
    def live(self) -> int:
        return self.both + self.js_only


def summarise_links(page: Page) -> PageLinks:
    both = 0
    js_only = 0
    unverified = 0
    static_only: list[Link] = []
    nofollow_changed: list[Link] = []
    for link in page.links:
        if link.via == Via.FORM:
            continue
        if not link.static:
            if link.rendered:
                js_only += 1
        elif link.rendered:
            both += 1
            if link.nofollow_changed:
                nofollow_changed.append(link)
        elif link.rendered is None:
            unverified += 1
        else:
            static_only.append(link)
    removed = _removed(page, static_only)
    return PageLinks(
        both=both,
        js_only=js_only,
        static_only=len(static_only),
        unverified=unverified,
        removed=tuple(removed[:_MOST_KEPT]),
        removed_count=len(removed),
        nofollow_changed=tuple(nofollow_changed[:_MOST_KEPT]),
        replaced=tuple(link.url for link in static_only if _is_replaced(link)),
        is_redirect_for_all=_is_redirect_for_all(page),
    )


def _is_redirect_for_all(page: Page) -> bool:
    if page.final_url is None or without_route(page.final_url) == without_route(page.url):
        return False
    return any(link.via == Via.REDIRECT and link.static and link.url == page.final_url for link in page.links)


def _is_replaced(link: Link) -> bool:
    return link.served_only in (ServedOnly.MASKED, ServedOnly.REPLACED) or is_placeholder(link.url)


def _removed(page: Page, static_only: list[Link]) -> list[Link]:
    if not static_only:
        return []
    added_by_scripts = {without_volatile_parameters(link.url) for link in page.links if not link.static}
    removed = []
    for link in static_only:
        # A refresh is no link, and one to the page itself leads nowhere.
        if link.via == Via.REDIRECT or link.url == page.url:
            continue
        # These are meant to go.
        if link.served_only in (ServedOnly.NOSCRIPT, ServedOnly.MASKED) or is_placeholder(link.url):
            continue
        # A link that only got a new token is still there.
        if without_volatile_parameters(link.url) not in added_by_scripts:
            removed.append(link)
    # Only the first few are kept, and a replaced link may turn out to be no finding.
    return sorted(removed, key=lambda link: link.served_only == ServedOnly.REPLACED)
