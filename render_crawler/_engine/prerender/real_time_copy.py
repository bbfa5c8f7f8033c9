"""Copies a page again if the fixed order of its responses and timers has changed what it says.

An app may count on one server being slower than another, or on time passing between two responses. Its right text
matters more than having the same file on each run.
"""

from collections.abc import Iterable

from render_crawler._engine.prerender.differences import Load
from render_crawler._engine.prerender.first_visits import COPY_SEED, FirstVisits
from render_crawler._extract.volatile_text import stable_text
from render_crawler._model.loading import Failure
from render_crawler._model.prerendering import PrerenderTask


def may_depend_on_timing(first: Load, live_lines: list[str] | None) -> bool:
    """`live_lines` is the text of the first copy's proof, which ran in real time."""
    return first.view is not None and live_lines is not None and not _is_same_text(first.view.main_lines, live_lines)


async def copy_in_real_time(url: str, first: Load, visits: FirstVisits) -> Load | None:
    """None if the first copy will do."""
    assert first.view is not None
    page = await visits.load_again(url, PrerenderTask(random_seed=COPY_SEED, wants_copy=True))
    if isinstance(page, Failure) or page.app_view is None or page.app_view.copy is None:
        return None
    has_new_trouble = page.audit.failed_requests or not set(page.js_errors).issubset(first.page.js_errors)
    if has_new_trouble or _is_same_text(first.view.main_lines, page.app_view.main_lines):
        return None
    return Load(page, page.app_view)


def _is_same_text(lines: Iterable[str], other_lines: Iterable[str]) -> bool:
    return stable_text(" ".join(lines)) == stable_text(" ".join(other_lines))
