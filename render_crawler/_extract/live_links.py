"""The links that a browser reported, and how they join those that were served."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from urllib.parse import unquote

from msgspec.structs import replace

from render_crawler._extract.links import link_target
from render_crawler._model.enums import Via
from render_crawler._model.records import Link
from render_crawler._urls.identity import Identity

# Some routers link to a heading as `#/guide?id=install`.
_ROUTE_WITH_ID = re.compile(r"(?P<route>[^#]*#[^?]*)\?id=(?P<id>[^&]+)")


def needs_element_ids(urls: Iterable[str]) -> bool:
    """False if `links_by_target` would make no use of the page's element ids for links to these."""
    return any("#" in url and "id=" in url for url in urls)


def links_by_target(reported: Iterable[Link], identity: Identity, element_ids: Collection[str]) -> dict[str, Link]:
    """The first link to each target. A link to a heading inside a hash route becomes a link to that route."""
    links: dict[str, Link] = {}
    for link in reported:
        url = link_target(link.url, "about:blank", "utf-8", identity)
        if url is None:
            continue
        if route := _route_of_heading(url, element_ids):
            url = identity.of(route)
        if url not in links:
            links[url] = link if url == link.url else replace(link, url=url)
    return links


def join_sides(served: dict[str, Link], live: dict[str, Link]) -> list[Link]:
    """Each target once, in the live page's order. A served link that is gone follows the one that it followed."""
    # A form does not count as a link on the side that lacks the link.
    served = {url: link for url, link in served.items() if not _is_only_a_form(link, live.get(url))}
    live = {url: link for url, link in live.items() if not _is_only_a_form(link, served.get(url))}
    # By the last link before them that is still there, or None at the top of the page.
    gone_after: dict[str | None, list[Link]] = defaultdict(list)
    last_kept = None
    for url, link in served.items():
        if url in live:
            last_kept = url
        else:
            gone_after[last_kept].append(replace(link, rendered=False))

    joined = list(gone_after[None])
    for url, link in live.items():
        if url in served:
            # Scripts may have moved the markup into handlers, where it cannot be seen.
            unsafe = link.unsafe or (served[url].unsafe and served[url].text == link.text)
            joined.append(replace(link, static=True, via=served[url].via, unsafe=unsafe))
            joined += gone_after[url]
        else:
            joined.append(link)
    return joined


def _is_only_a_form(link: Link, on_other_side: Link | None) -> bool:
    return link.via == Via.FORM and on_other_side is not None and on_other_side.via not in (Via.FORM, Via.CLICK)


def _route_of_heading(url: str, element_ids: Collection[str]) -> str | None:
    parts = _ROUTE_WITH_ID.fullmatch(url) if element_ids else None
    if parts and (parts["id"] in element_ids or unquote(parts["id"]) in element_ids):
        return parts["route"]
    return None
