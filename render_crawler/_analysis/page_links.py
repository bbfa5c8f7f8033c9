"""What scripts did to one page's links."""

from msgspec import Struct

from render_crawler._extract.volatile_text import without_volatile_parameters
from render_crawler._model.enums import Via
from render_crawler._model.records import Link, Page


class PageLinks(Struct, frozen=True, gc=False):
    """How many links, forms aside, a page has both before and after scripts, only after them, and only before."""

    both: int
    js_only: int
    static_only: int
    # Served links of a page whose scripts were not run.
    unverified: int
    # The URLs of the served links that scripts take away.
    removed: tuple[str, ...]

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
    for link in page.links:
        if link.via == Via.FORM:
            continue
        if not link.static:
            if link.rendered:
                js_only += 1
        elif link.rendered:
            both += 1
        elif link.rendered is None:
            unverified += 1
        else:
            static_only.append(link)
    return PageLinks(both, js_only, len(static_only), unverified, _removed_urls(page, static_only))


def _removed_urls(page: Page, static_only: list[Link]) -> tuple[str, ...]:
    if not static_only:
        return ()
    added_by_scripts = {without_volatile_parameters(link.url) for link in page.links if not link.static}
    removed = []
    for link in static_only:
        # A refresh is no link, and one to the page itself leads nowhere.
        if link.via == Via.REDIRECT or link.url == page.url:
            continue
        # A link that only got a new token is still there.
        if without_volatile_parameters(link.url) not in added_by_scripts:
            removed.append(link.url)
    return tuple(removed)
