"""Joins what was served and what was rendered into one snapshot."""

from functools import partial

from msgspec.structs import replace

from render_crawler._analysis.derived.blankness import is_blank
from render_crawler._browser.page.exploring import Explored
from render_crawler._browser.page.page_dependencies import dependencies_of
from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.page.script_results import Reading
from render_crawler._extract.gist import with_links
from render_crawler._extract.link_limits import too_many_links
from render_crawler._extract.live_links import join_sides, links_by_target, needs_element_ids, with_replacements_marked
from render_crawler._extract.live_page import LivePage, read_and_compare
from render_crawler._extract.page_data import Extra, extract, extras_for_checks
from render_crawler._extract.parsed_page import Side
from render_crawler._extract.reported_urls import reported_source, reported_url
from render_crawler._extract.script_changes import distinct_references
from render_crawler._extract.small_pages import is_small_page
from render_crawler._http.document import Document, headers_by_name
from render_crawler._model.audit import Audit, Reference
from render_crawler._model.enums import LoadedBy, Mode, Via
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.options import Options
from render_crawler._model.prerendering import AppView
from render_crawler._model.records import Facts, Link
from render_crawler._policy.read_only import held_back_detail
from render_crawler._urls.domains import same_domain
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import folder_of, is_bare_route, without_route
from render_crawler._urls.resolving import resolve
from render_crawler._workers.pool import WorkerPool

_POST_NOT_SENT = "it tried to submit a form by POST, which was not sent"


async def read_live_page(
    job: Job,
    document: Document,
    rendered: Rendered,
    options: Options,
    identity: Identity,
    workers: WorkerPool,
    seconds: float,
) -> LivePage | Failure | None:
    """None if the page left before it could be read."""
    if rendered.reading is None:
        return None
    reading = rendered.explored.reading or rendered.reading
    reported = (*reading.links, *rendered.explored.links, *reading.transient_links)
    extras = [Extra.VIEW_HASH, Extra.CONTENT, *extras_for_checks(options)]
    if needs_element_ids(found.url for found in reported):
        extras.append(Extra.ELEMENT_IDS)
    if options.mode == Mode.AUTO:
        extras.append(Extra.WORDS_HASH)
    if job.may_sample_gist:
        extras.append(Extra.SAMPLE_OF_GIST)
    url = document.response.url
    if Extra.ASSETS in extras and folder_of(reading.url) != folder_of(url):
        # Relative addresses now mean something else than when they were loaded. The requests tell what they meant.
        extras.remove(Extra.ASSETS)
    headers = headers_by_name(document.response)
    extract_live = partial(
        extract,
        reading.html,
        url,
        headers,
        side=Side.LIVE,
        identity=identity,
        extras=extras,
        unseen_lines=reading.unseen,
        selector=options.content,
    )
    keeps_content = rendered.app_view is not None
    read = partial(
        read_and_compare, extract_live, document.content, document.snapshot.audit, keeps_content=keeps_content
    )
    is_small = is_small_page(reading.html, headers) and is_small_page(document.response.body, headers)
    return await workers.run(read, seconds, is_quick=is_small)


def snapshot_of(
    document: Document, rendered: Rendered, page: LivePage | None, identity: Identity, loaded: LoadedBy
) -> Snapshot | Failure:
    """`page` comes from `read_live_page`."""
    served = replace(
        document.snapshot,
        loaded=loaded,
        settled=document.snapshot.settled and rendered.settled,
        detail=document.snapshot.detail or rendered.detail,
        cookies_changed=document.snapshot.cookies_changed or rendered.cookies_changed,
        blocked=rendered.forbidden_requests,
        passing_failures=rendered.passing_failures,
        app_view=_with_text(rendered.app_view, page),
    )
    if rendered.passing_failures:
        request_url, trouble = min(rendered.passing_failures.items())
        # The query may hold a token.
        address, _, _query = request_url.partition("?")
        served = _with_detail(served, f"its request for {address} failed: {trouble}", settled=False)
    if rendered.reading is not None and page is not None:
        if rendered.reading.tried_to_post:
            # A visitor would see another page.
            served = _with_detail(served, _POST_NOT_SENT, settled=False)
        reading = rendered.explored.reading or rendered.reading
        served = _with_held_back_writes(served, rendered.explored)
        return _with_live_page(served, document, rendered, reading, page, identity)
    assert rendered.redirect is not None
    target = identity.of(resolve(rendered.redirect.url) or document.response.url)
    redirect = _as_script_redirect(served, document, target)
    return replace(redirect, dependencies=dependencies_of(document, rendered, (), redirect.links))


def _with_text(view: AppView | None, page: LivePage | None) -> AppView | None:
    content = page.data.content if page else None
    if view is None or content is None:
        return view
    return replace(view, all_lines=content.all_lines, main_lines=content.main_lines)


def _with_live_page(
    served: Snapshot, document: Document, rendered: Rendered, reading: Reading, live: LivePage, identity: Identity
) -> Snapshot | Failure:
    page = live.data
    url = document.response.url
    lasting_links = [found.link() for found in (*reading.links, *rendered.explored.links)]
    # Links that the page showed for a while, and no longer had when it was read.
    transient_links = [found.link() for found in reading.transient_links]

    if page.refresh and page.refresh.is_quick:
        target = _page_at(page.refresh.url, url, identity)
        if target != url:
            return _as_script_redirect(served, document, target)

    live_links = links_by_target(lasting_links, url, identity, page.element_ids)
    for target, link in links_by_target(transient_links, url, identity, page.element_ids).items():
        # A served link that is no longer there has been removed, even if it was seen on the way.
        if target not in document.links:
            live_links.setdefault(target, link)
    for route in rendered.explored.routes:
        if route.via is not None:
            target = f"{without_route(url)}#{route.fragment}"
            live_links[target] = Link(target, route.text, static=False, rendered=True, via=route.via)
    final_url = _page_at(resolve(reading.url) or url, url, identity)
    if final_url != url:
        live_links[final_url] = _script_redirect_link(final_url, static=False)
    changed_hrefs = {identity.as_written(href.strip()): is_link for href, is_link in reading.changed_hrefs}
    links = with_replacements_marked(
        join_sides(document.links, live_links), url, changed_hrefs, live.new_contact_labels
    )
    if failure := too_many_links(links):
        return failure

    caught_errors = _caught_errors_that_count(rendered, reading, page.facts, url)
    return replace(
        served,
        links=links,
        routes=tuple(route.fragment for route in rendered.explored.routes),
        final_url=final_url if final_url != url else None,
        live=page.facts,
        gist=page.gist and with_links(page.gist, url, (link.url for link in links)),
        words_hash=page.words_hash,
        view_hash=page.view_hash,
        clickables=reading.clickables,
        # A missing script is usually the cause of whatever follows.
        js_errors=[*rendered.missing_scripts, *reading.errors, *caught_errors][:REPORTED_PER_PAGE],
        audit=_with_observations(page.audit, rendered, reading, caught_errors, identity),
        first_words=page.first_words,
        needed_requests=rendered.needed_requests,
        dependencies=dependencies_of(document, rendered, page.audit.text_added, links),
        pictures=rendered.pictures,
        data=rendered.evaluated.data,
        data_errors=rendered.evaluated.errors,
    )


def _caught_errors_that_count(rendered: Rendered, reading: Reading, live: Facts, url: str) -> dict[str, str]:
    """By message: where it was thrown."""
    if rendered.had_requests_withheld:
        # Any of them may be our doing.
        return {}
    if is_blank(live):
        # The app itself may come from a CDN. On a page with text, another domain's script is likelier a widget.
        return dict(reading.caught_errors)
    return {message: source for message, source in reading.caught_errors if same_domain(source, url)}


def _with_observations(
    audit: Audit, rendered: Rendered, reading: Reading, caught_errors: dict[str, str], identity: Identity
) -> Audit:
    sources = dict(reading.error_sources) | caught_errors
    requested_assets = [Reference(identity.of(url)) for url in rendered.asset_requests]
    return replace(
        audit,
        error_sources={message: reported_source(source, identity) for message, source in sources.items()},
        failed_requests={reported_url(url, identity): trouble for url, trouble in rendered.failed_requests.items()},
        loads_what_is_in_view=reading.scrolled_to_target and any(link.via == Via.SCROLL for link in reading.links),
        assets=distinct_references([*audit.assets, *requested_assets]),
    )


def _page_at(address: str, own_url: str, identity: Identity) -> str:
    """A route such as `#Alpha` stays the same page whatever its app makes of the fragment."""
    target = identity.of(address)
    return own_url if is_bare_route(own_url) and target == without_route(own_url) else target


def _with_held_back_writes(snapshot: Snapshot, explored: Explored) -> Snapshot:
    """Some pages read with a POST, and some apps show nothing until they have spoken over their socket."""
    if not explored.refused_writes and not explored.held_messages:
        return snapshot
    detail = held_back_detail(explored.refused_writes, explored.held_messages)
    return _with_detail(snapshot, detail, settled=not explored.held_messages)


def _with_detail(snapshot: Snapshot, detail: str, *, settled: bool) -> Snapshot:
    return replace(
        snapshot,
        settled=snapshot.settled and settled,
        detail=f"{snapshot.detail}; {detail}" if snapshot.detail else detail,
    )


def _as_script_redirect(served: Snapshot, document: Document, target: str) -> Snapshot:
    links = dict(document.links)
    links[target] = _script_redirect_link(target, static=target in document.links)
    return replace(served, redirect_to=target, links=list(links.values()))


def _script_redirect_link(target: str, *, static: bool) -> Link:
    return Link(target, "", static=static, rendered=True, via=Via.SCRIPT_REDIRECT.value)
