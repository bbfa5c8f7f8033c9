"""Decides whether a run continues its log or starts over."""

from collections.abc import Iterator
from pathlib import Path

from render_crawler._analysis.wording import counted
from render_crawler._engine.ways_of_reading import changed_way_of_reading, logged_options
from render_crawler._frontier.admission import Verdict
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.state import CrawlState
from render_crawler._model.enums import CHECKS_WHILE_READING, SkipReason, UrlState
from render_crawler._model.errors import InputError
from render_crawler._model.options import Options
from render_crawler._model.records import Skipped
from render_crawler._model.settings import Settings
from render_crawler._urls.domains import same_site
from render_crawler._urls.parts import origin_of


def options_allow_continuing(settings: Settings, state: CrawlState, log_path: Path) -> bool:
    """False if the new options call for a new crawl. Raises if neither would be right."""
    earlier = state.runs
    if earlier.origins and not _share_a_site(settings.seeds, earlier.origins):
        raise InputError(
            f"{log_path} is the log of another site ({min(earlier.origins)}), so it was left alone. "
            "Name another log with -o, or pass --fresh to set it aside."
        )
    if not state.frontier.counts[UrlState.OK]:
        return True
    changed = changed_way_of_reading(earlier.last_options, logged_options(settings))
    if changed is None:
        return True
    if settings.options.retry_failed or not earlier.last_concluded:
        raise InputError(
            f"The pages in {log_path} were read with another {changed}, and one log never mixes the two. "
            "Use the earlier options to continue, or pass --fresh to start over."
        )
    return False


def has_work_left(options: Options, state: CrawlState, opening: list[Verdict]) -> bool:
    """False if the last run concluded and this one would add nothing, so that the user must want today's site."""
    earlier = state.runs
    frontier = state.frontier
    if not earlier.last_concluded or options.retry_failed:
        return True
    if options.max_pages is not None and frontier.counts[UrlState.OK] >= options.max_pages:
        return False

    still_queued = frontier.counts[UrlState.QUEUED]
    for verdict in opening:
        known = frontier.entries.get(verdict.url)
        if isinstance(verdict, Skipped):
            if known is not None and known.state is UrlState.QUEUED:
                still_queued -= 1
        elif known is None or _queueing_is_work(known, earlier.last_found_pages):
            return True
    adds_sitemaps = options.sitemaps and not earlier.last_options.get("sitemaps")
    return still_queued > 0 or adds_sitemaps


def notices_on_continuing(options: Options, state: CrawlState, log_path: Path) -> Iterator[str]:
    """For a user who may have expected a new crawl."""
    pages = state.frontier.counts[UrlState.OK]
    if not pages:
        return
    yield f"Continuing {log_path}, which has {counted(pages, 'page')}. --fresh starts over."
    saved_before = state.runs.last_options.get("save") or ()
    if set(options.save) - set(saved_before):
        yield "Those pages were crawled with another --save, and get no new files."
    for kind in CHECKS_WHILE_READING:
        if kind in options.check_kinds and kind not in state.checks.pages_read_for:
            yield f"--check {kind} cannot cover those pages, which were read without it; --fresh does."


def _queueing_is_work(known: Entry, last_run_found_pages: bool) -> bool:
    if known.may_load_next_time or known.skip_reason == SkipReason.ROBOTS_UNREACHABLE:
        # Trying again is work only once: what fails for good must not keep a nightly crawl from starting over.
        return last_run_found_pages
    return known.state is UrlState.SKIPPED


def _share_a_site(seeds: tuple[str, ...], earlier_origins: set[str]) -> bool:
    origins = {origin_of(seed) for seed in seeds}
    return any(same_site(origin, earlier) for origin in origins for earlier in earlier_origins)
