"""Finds the view that an app shows for a missing address, to become 404.html."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._engine.prerender.file_names import NOT_FOUND_NAME
from render_crawler._engine.prerender.first_visits import FirstVisits
from render_crawler._engine.prerender.plan import Route, RouteKind
from render_crawler._model.loading import Failure
from render_crawler._policy.not_found import main_words_of, says_not_found, shows_not_found

# Many such views repeat the address. This one is true of the file, and the same in every run.
_PATH = "404"


async def not_found_route(index: CrawlIndex, visits: FirstVisits) -> Route | None:
    """None if the app has no such view, but shows nothing or one of its pages."""
    probe = index.probes.paths.get(index.origin)
    home = index.page_at(index.start_url)
    if probe is None or probe.live is None or home is None or probe.view_hash == home.view_hash:
        return None
    is_a_message = says_not_found(probe.live.title, probe.live.h1, probe.text)
    if main_words_of(probe.live) == 0 or (probe.final_url and not is_a_message):
        return None

    url = index.start_url + _PATH
    snapshot = await visits.load_unlinked(url)
    if isinstance(snapshot, Failure) or snapshot.live is None or not snapshot.settled:
        return None
    # The address could be that of a product.
    if not shows_not_found(snapshot.view_hash, snapshot.live, probe, home.live):
        return None
    return Route(RouteKind.NOT_FOUND_VIEW, url, snapshot, NOT_FOUND_NAME)
