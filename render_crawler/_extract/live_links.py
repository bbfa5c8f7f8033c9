"""The links that a browser reported, and how they join those that were served."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from urllib.parse import unquote

from msgspec.structs import replace

from render_crawler._extract.links import link_target
from render_crawler._extract.nofollow import is_nofollow
from render_crawler._extract.written_hrefs import href_fields, written_href
from render_crawler._model.enums import ServedOnly, Via
from render_crawler._model.records import Link
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of

# Some routers link to a heading as `#/guide?id=install`.
_ROUTE_WITH_ID = re.compile(r"(?P<route>[^#]*#[^?]*)\?id=(?P<id>[^&]+)")


def needs_element_ids(urls: Iterable[str]) -> bool:
    """False if `links_by_target` would make no use of the page's element ids for links to these."""
    return any("#" in url and "id=" in url for url in urls)


def links_by_target(
    reported: Iterable[Link], page_url: str, identity: Identity, element_ids: Collection[str]
) -> dict[str, Link]:
    """The first link to each target. A link to a heading inside a hash route becomes a link to that route."""
    links: dict[str, Link] = {}
    origin = origin_of(page_url)
    for link in reported:
        url = link_target(link.url, "about:blank", "utf-8", identity)
        if url is None:
            continue
        if route := _route_of_heading(url, element_ids):
            url = identity.of(route)
        if url not in links:
            href, absolute = href_fields(link.href or "", url, origin, identity)
            links[url] = replace(link, url=url, href=href, absolute=absolute)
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
            joined.append(_on_both_sides(served[url], link))
            joined += gone_after[url]
        else:
            joined.append(link)
    return joined


def with_replacements_marked(
    links: list[Link], page_url: str, changed_hrefs: Mapping[str, bool], new_contact_labels: Collection[str]
) -> list[Link]:
    """Sets `served_only` where a served link is gone because a script has given it another address.

    `changed_hrefs` holds what scripts overwrote, each with whether its element still leads to a page. Where they made a
    new element instead, only its words show that it is the same link.
    """
    if all(link.rendered is not False for link in links):
        return links
    new_labels = {link.text for link in links if not link.static}

    def replacement_of(link: Link) -> ServedOnly | None:
        leads_to_page = changed_hrefs.get(written_href(link, page_url))
        if leads_to_page is False or (link.text and link.text in new_contact_labels):
            return ServedOnly.MASKED
        if leads_to_page or (link.text and link.text in new_labels):
            return ServedOnly.REPLACED
        return None

    marked = []
    for link in links:
        replacement = replacement_of(link) if link.rendered is False and not link.served_only else None
        marked.append(replace(link, served_only=replacement.value) if replacement else link)
    return marked


def _on_both_sides(served: Link, live: Link) -> Link:
    return replace(
        live,
        static=True,
        via=served.via,
        # Scripts may have moved the markup into handlers, where it cannot be seen.
        unsafe=live.unsafe or (served.unsafe and served.text == live.text),
        href=served.href,
        absolute=served.absolute,
        nofollow_changed=not served.served_only and is_nofollow(served.rel) != is_nofollow(live.rel),
    )


def _is_only_a_form(link: Link, on_other_side: Link | None) -> bool:
    return link.via == Via.FORM and on_other_side is not None and on_other_side.via not in (Via.FORM, Via.CLICK)


def _route_of_heading(url: str, element_ids: Collection[str]) -> str | None:
    parts = _ROUTE_WITH_ID.fullmatch(url) if element_ids else None
    if parts and (parts["id"] in element_ids or unquote(parts["id"]) in element_ids):
        return parts["route"]
    return None
