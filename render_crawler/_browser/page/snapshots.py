"""Joins what was served and what was rendered into one snapshot."""

from msgspec.structs import replace

from render_crawler._browser.page.rendering import Rendered
from render_crawler._browser.page.script_results import Reading
from render_crawler._extract.facts import Content
from render_crawler._extract.links import join_sides, live_links
from render_crawler._extract.markup import Markup
from render_crawler._http.document import REDIRECTING_REFRESH_SECONDS, Document
from render_crawler._model.enums import LoadedBy
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._model.loading import Snapshot
from render_crawler._model.records import Facts, Link
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import path_of
from render_crawler._urls.resolving import resolve

# Scripts may add a date or a counter and still be said to add nothing.
_SAME_LENGTH_WORDS, _SAME_LENGTH_SHARE = 10, 0.05


def snapshot_of(document: Document, rendered: Rendered, identity: Identity, loaded: LoadedBy) -> Snapshot:
    served = replace(
        document.snapshot,
        loaded=loaded,
        settled=rendered.settled,
        detail=rendered.detail,
        cookies_changed=document.snapshot.cookies_changed or rendered.cookies_changed,
        blocked=rendered.forbidden,
    )
    if rendered.reading is None:
        assert rendered.departure is not None
        return _sent_elsewhere(document, served, rendered.departure.url, identity)
    reading, url = rendered.reading, document.response.url
    markup = Markup(reading.html, url)
    refresh = markup.refresh(with_scripts=True)
    if (
        refresh
        and refresh[0] <= REDIRECTING_REFRESH_SECONDS
        and refresh[1]
        and (target := resolve(refresh[1], markup.base))
    ):
        if identity.of(target) != url:
            return _sent_elsewhere(document, served, target, identity)
    live = live_links((found.link() for found in (*reading.links, *rendered.clicked)), identity, markup)
    for target, link in live_links((found.link() for found in reading.passing), identity, markup).items():
        if target not in document.links:
            live.setdefault(target, link)
    final_url = identity.of(resolve(reading.url) or url)
    if final_url != url:
        live[final_url] = Link(final_url, "", False, True, "script_redirect")
    links = join_sides(document.links, live)
    content = Content(markup, with_scripts=True)
    return replace(
        served,
        links=links,
        final_url=final_url if final_url != url else None,
        live=content.facts(document.response.header("X-Robots-Tag")),
        gist_hash=content.gist_hash(link.url for link in links),
        view_hash=content.view_hash(),
        clickables=reading.clickables,
        # A missing script is usually the cause of whatever follows.
        js_errors=[*rendered.missing_scripts, *reading.errors][:REPORTED_PER_PAGE],
        pictures=rendered.pictures,
    )


def _sent_elsewhere(document: Document, served: Snapshot, address: str, identity: Identity) -> Snapshot:
    target = identity.of(resolve(address) or document.response.url)
    links = {**document.links, target: Link(target, "", target in document.links, True, "script_redirect")}
    return replace(served, redirect_to=target, links=list(links.values()))


def agree(one: Snapshot, other: Snapshot) -> bool:
    """True if two loads show the same page, numbers and dates aside."""
    return _view(one) == _view(other)


def plainly_another_page(routed: Snapshot, previous: Snapshot | None) -> bool:
    """Anything else after an in-app navigation, such as an error or the old view, calls for a full load."""
    calm = routed.settled and not (routed.js_errors or routed.redirect_to or routed.final_url)
    return calm and not (previous and agree(routed, previous))


def _view(snapshot: Snapshot) -> object:
    links = {(link.url, link.via) for link in snapshot.links if link.rendered}
    return links, _headlines(snapshot.live), snapshot.gist_hash, snapshot.redirect_to, snapshot.final_url


def scripts_added_nothing(snapshot: Snapshot, reading: Reading | None, url: str) -> bool:
    served, live = snapshot.served, snapshot.live
    if served is None or live is None or reading is None or not snapshot.settled or snapshot.final_url:
        return False
    # A page that asks for data of its own may get links for an answer, even if these pages did not.
    name = path_of(url).rstrip("/").rpartition("/")[2]
    asks_about_itself = bool(name) and any(name in request.split("/", 3)[-1] for request in reading.data_requests)
    return (
        all(link.static for link in snapshot.links)
        and _headlines(served) == _headlines(live)
        and live.words - served.words <= max(_SAME_LENGTH_WORDS, _SAME_LENGTH_SHARE * served.words)
        and not asks_about_itself
    )


def _headlines(facts: Facts | None) -> Facts | None:
    return facts and replace(facts, words=0, text_hash="")
