"""How far a crawl's log can be trusted: what it left unread, and what it cannot judge."""

from collections import Counter

from render_crawler._analysis.checks.kinds import KINDS
from render_crawler._analysis.checks.link_faults import turned_us_away
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.wording import counted

# `--mode auto` checks its shortcuts on links and content, which says nothing about these.
_SEEN_ONLY_IN_A_TAB = ("js_error", "blocked_resource")


class Coverage:
    def __init__(self, survey: CrawlIndex) -> None:
        self._survey = survey
        self._unrendered = sum(page.live is None for page in survey.ok.values())
        self._gaps = _gaps(survey)

    @property
    def complete(self) -> bool:
        return not self._gaps

    @property
    def shortfall(self) -> str:
        """What keeps the crawl from being complete, as part of a sentence."""
        return "; ".join(self._gaps)

    def cannot_judge(self, kind: str) -> str | None:
        """Why finding nothing of this kind would prove nothing, and what to do about it."""
        survey = self._survey
        if KINDS[kind].needs_rendering and not survey.ran_scripts:
            return "--mode static ran no scripts; crawl without it"
        if kind == "orphan" and not survey.options.get("sitemaps"):
            return "no sitemap was read; crawl with --sitemaps"
        if kind == "blocked_resource" and survey.options.get("ignore_robots_txt"):
            return "robots.txt was ignored; crawl without --ignore-robots-txt"
        if kind == "soft_404" and not survey.probes:
            return "the crawl could not ask for a made-up address; check that robots.txt and --exclude allow one"
        if kind in _SEEN_ONLY_IN_A_TAB and self._unrendered:
            return f"--mode auto ran no scripts on {counted(self._unrendered, 'page')}; crawl with --mode render"
        return None

    def caveats(self) -> list[str]:
        """What a reader should know before trusting the result, completeness aside."""
        survey = self._survey
        routed = sum(page.loaded == "route" for page in survey.ok.values())
        unsettled = sum(not page.settled for page in survey.ok.values())
        refused = sum(turned_us_away(page, survey) for page in survey.pages.values())
        unrendered = self._unrendered if survey.ran_scripts else 0
        notes = (
            (unrendered, "page", "took a shortcut and ran no scripts; what scripts do there is not verified."),
            (routed, "page", "took a shortcut by in-app navigation; a full load could differ."),
            (unsettled, "page", "had not finished loading when read, so late links and text may be missing."),
            (refused, "URL", "turned the crawler away (401, 403, 407 or 429), which is not counted as broken."),
        )
        return [f"{counted(number, noun)} {words}" for number, noun, words in notes if number]


def _gaps(survey: CrawlIndex) -> list[str]:
    states = Counter(survey.graph.states)
    reasons = Counter(skip.reason for skip in survey.skips.values())
    gaps = (
        (states["queued"], "still queued"),
        (states["failed"], "failed to load"),
        (reasons["depth"], "beyond --max-depth"),
        (reasons["robots_unreachable"], "behind an unreadable robots.txt"),
    )
    return [f"{counted(number, 'URL')} {words}" for number, words in gaps if number]
