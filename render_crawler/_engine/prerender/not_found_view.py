"""Finds the view that an app shows for a missing address, to become 404.html."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._engine.prerender.file_names import NOT_FOUND_NAME
from render_crawler._engine.prerender.first_visits import FirstVisits
from render_crawler._engine.prerender.plan import Route, RouteKind
from render_crawler._model.loading import Failure
from render_crawler._model.records import Probe
from render_crawler._policy.not_found import main_words_of, says_not_found, shows_not_found


async def not_found_route(url: str, index: CrawlIndex, visits: FirstVisits) -> Route | None:
    """None if the app has no such view, but shows nothing or one of its pages.

    `url` is /404. Many such views repeat their address, and that one is true of the file and the same in every run.
    """
    home = index.page_at(index.start_url)
    probe = index.probes.paths.get(index.origin)
    if probe and not _is_a_view_of_its_own(probe, home.view_hash if home else None):
        probe = None
    if probe is None and index.page_at(url) is None:
        return None

    snapshot = await visits.load_unlinked(url)
    if isinstance(snapshot, Failure) or snapshot.live is None or not snapshot.settled:
        return None
    # The address could also be that of a product.
    if probe:
        is_the_view = shows_not_found(snapshot.view_hash, snapshot.live, probe, home.live if home else None)
        # A view's hash leaves out its own address, and so here any "404" in its text.
        is_the_view |= probe.live is not None and probe.live.text_hash == snapshot.live.text_hash
    else:
        is_the_view = says_not_found(snapshot.live.title, snapshot.live.h1, snapshot.first_words)
    return Route(RouteKind.NOT_FOUND_VIEW, url, snapshot, NOT_FOUND_NAME) if is_the_view else None


def _is_a_view_of_its_own(probe: Probe, home_view_hash: str | None) -> bool:
    if probe.live is None or main_words_of(probe.live) == 0 or probe.view_hash == home_view_hash:
        return False
    return probe.final_url is None or says_not_found(probe.live.title, probe.live.h1, probe.text)
