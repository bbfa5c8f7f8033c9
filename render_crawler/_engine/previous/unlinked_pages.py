"""The pages of the old log that this crawl has not come across. Asking for them tells moved from gone."""

from render_crawler._engine.previous.old_log import OldLog
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._model.enums import SkipReason, UrlState, Via


def unlinked_pages(old_log: OldLog, frontier: Frontier, admission: Admission) -> list[str]:
    """Those that today's rules would let the crawl load."""
    entries = frontier.entries
    if frontier.counts[UrlState.QUEUED] or any(entry.skip_reason == SkipReason.DEPTH for entry in entries.values()):
        # They may well be linked from a page that a limit has left out.
        return []
    # A server knows nothing of a route after "#".
    urls = (url for url in old_log.possible_page_urls if url not in entries and "#" not in url)
    return [url for url in urls if admission.refusal(Entry(url, via=Via.ANCHOR)) is None]
