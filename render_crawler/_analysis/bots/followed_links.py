"""The links of a page that a bot follows."""

from collections.abc import Sequence
from typing import NamedTuple

from render_crawler._analysis.bots.page_access import PageAccess
from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.edges import ABILITY_MASK, NO_CLICK, NOFOLLOW, TARGET_SHIFT, Ability, is_form
from render_crawler._model.enums import Via
from render_crawler._model.records import Page

_NO_NODES: frozenset[int] = frozenset()


class Followed(NamedTuple):
    """Nodes."""

    certain: Sequence[int] = ()
    # The log cannot tell whether it gets these.
    possible: Sequence[int] = ()


class _Details(NamedTuple):
    """The targets of the few links about which an edge says too little."""

    # Scripts add or lift their `nofollow`. An edge has the value after scripts.
    nofollow_changed: frozenset[int] = _NO_NODES
    # They appeared on scrolling, on a page that loads what is in view.
    in_tall_window: frozenset[int] = _NO_NODES


def followed_links(node: int, access: PageAccess) -> Followed:
    index = access.index
    edges = index.graph.edges(node)
    page = index.pages.get(node)
    if index.graph.is_route(node) and not access.change.uses_paths_for_routes:
        # A bot drops the fragment, and gets the route's document. That is its last edge.
        return Followed([edges[-1] >> TARGET_SHIFT])
    if page is None or access.gets_error(page):
        return Followed()
    if node == access.change.page_with_plain_links:
        return Followed([edge >> TARGET_SHIFT for edge in edges if not is_form(edge)])

    details = _details_by_page(index).get(node) or _Details()
    follows_served = not access.is_told("nofollow", page.served)
    sees_live = access.sees_live_page(node, page)
    follows_live = follows_served and sees_live and not access.is_told("nofollow", page.live)
    served: list[int] = []
    scripted: list[int] = []
    scrolled: list[int] = []
    for edge in edges:
        target = edge >> TARGET_SHIFT
        ability = edge & ABILITY_MASK
        is_followed_live = sees_live if edge & NO_CLICK else follows_live and not edge & NOFOLLOW
        if ability == Ability.READ_HTML:
            is_nofollow_as_served = bool(edge & NOFOLLOW) != (target in details.nofollow_changed)
            if edge & NO_CLICK or (follows_served and not is_nofollow_as_served) or is_followed_live:
                served.append(target)
        elif is_followed_live and ability == Ability.RUN_SCRIPTS:
            scripted.append(target)
        elif is_followed_live and access.bot.tall_viewport and target in details.in_tall_window:
            scrolled.append(target)
    return _apart_from_forbidden_requests(node, page, access, served, Followed(scripted, scrolled))


def _apart_from_forbidden_requests(
    node: int, page: Page, access: PageAccess, served: list[int], added: Followed
) -> Followed:
    """A link that such a request's answer holds is lost. Any other that scripts add may be."""
    forbidden = [] if node in access.change.prerendered else access.forbidden_requests(page)
    if not forbidden:
        return Followed([*served, *added.certain], added.possible)
    lost = {access.index.graph.nodes.get(url) for request in forbidden for url in request.holds_links}
    return Followed(served, [target for target in (*added.certain, *added.possible) if target not in lost])


@once_per_index
def _details_by_page(index: CrawlIndex) -> dict[int, _Details]:
    nodes = index.graph.nodes
    details = {}
    for node, page in index.ok_pages.items():
        if index.links[node].nofollow_changed or page.audit.loads_what_is_in_view:
            links = index.whole_record(node).links
            scrolled = [link for link in links if link.via == Via.SCROLL and page.audit.loads_what_is_in_view]
            details[node] = _Details(
                nofollow_changed=frozenset(nodes[link.url] for link in links if link.nofollow_changed),
                in_tall_window=frozenset(nodes[link.url] for link in scrolled),
            )
    return details
