"""Joins what was served and what was rendered into one snapshot."""

from msgspec.structs import replace

from render_crawler._browser.page.rendering import Rendered
from render_crawler._browser.page.script_results import Reading
from render_crawler._extract.live_links import join_sides, links_by_target, needs_element_ids
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._http.document import Document, headers_by_name
from render_crawler._model.enums import LoadedBy, Via
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._model.loading import Snapshot
from render_crawler._model.options import Options
from render_crawler._model.records import Link
from render_crawler._urls.identity import Identity
from render_crawler._urls.resolving import resolve


def snapshot_of(
    document: Document, rendered: Rendered, identity: Identity, loaded: LoadedBy, options: Options
) -> Snapshot:
    served = replace(
        document.snapshot,
        loaded=loaded,
        settled=rendered.settled,
        detail=rendered.detail,
        cookies_changed=document.snapshot.cookies_changed or rendered.cookies_changed,
        blocked=rendered.forbidden_requests,
    )
    if rendered.reading is not None:
        return _with_live_page(served, document, rendered, rendered.reading, identity)
    assert rendered.redirect is not None
    target = identity.of(resolve(rendered.redirect.url) or document.response.url)
    return _as_script_redirect(served, document, target)


def _with_live_page(
    served: Snapshot, document: Document, rendered: Rendered, reading: Reading, identity: Identity
) -> Snapshot:
    url = document.response.url
    lasting_links = [found.link() for found in (*reading.links, *rendered.explored.links)]
    # Links that the page showed for a while, and no longer had when it was read.
    passing_links = [found.link() for found in reading.transient_links]
    extras = [Extra.VIEW_HASH]
    if needs_element_ids([*lasting_links, *passing_links]):
        extras.append(Extra.ELEMENT_IDS)
    headers = headers_by_name(document.response)
    page = extract(reading.html, url, headers, side=Side.LIVE, identity=identity, extras=extras)

    if page.refresh and page.refresh.is_quick:
        target = identity.of(page.refresh.url)
        if target != url:
            return _as_script_redirect(served, document, target)

    live_links = links_by_target(lasting_links, identity, page.element_ids)
    for target, link in links_by_target(passing_links, identity, page.element_ids).items():
        # A served link that is no longer there has been removed, even if it was seen on the way.
        if target not in document.links:
            live_links.setdefault(target, link)
    final_url = identity.of(resolve(reading.url) or url)
    if final_url != url:
        live_links[final_url] = _script_redirect_link(final_url, static=False)
    links = join_sides(document.links, live_links)

    return replace(
        served,
        links=links,
        final_url=final_url if final_url != url else None,
        live=page.facts,
        gist_hash=page.gist.hash_with_links(link.url for link in links),
        view_hash=page.view_hash,
        clickables=reading.clickables,
        # A missing script is usually the cause of whatever follows.
        js_errors=[*rendered.missing_scripts, *reading.errors][:REPORTED_PER_PAGE],
        pictures=rendered.pictures,
    )


def _as_script_redirect(served: Snapshot, document: Document, target: str) -> Snapshot:
    links = dict(document.links)
    links[target] = _script_redirect_link(target, static=target in document.links)
    return replace(served, redirect_to=target, links=list(links.values()))


def _script_redirect_link(target: str, *, static: bool) -> Link:
    return Link(target, "", static=static, rendered=True, via=Via.SCRIPT_REDIRECT.value)
