"""All that a crawl knows and must still know after a resume."""

from render_crawler._frontier.check_progress import CheckProgress
from render_crawler._frontier.earlier_runs import EarlierRuns
from render_crawler._frontier.fragment_links import FragmentLinks
from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.novelty import Novelty
from render_crawler._frontier.probe_results import ProbeResults
from render_crawler._frontier.redirect_history import RedirectHistory
from render_crawler._frontier.shortcut_history import ShortcutHistory
from render_crawler._frontier.start_sitemaps import StartSitemaps
from render_crawler._model.records import Record
from render_crawler._model.settings import Settings


class CrawlState:
    """The reducer: only `apply` changes this state, and only from a record.

    A running crawl applies each record as it appends it, and a resumed one applies the whole log, so both come to the
    same state. To make something survive a resume, add a part here that derives it from records.
    """

    def __init__(self, settings: Settings) -> None:
        self.frontier = Frontier(settings)
        self.novelty = Novelty()
        self.runs = EarlierRuns()
        self.checks = CheckProgress()
        self.fragments = FragmentLinks(settings, self.frontier.entries)
        self.redirects = RedirectHistory()
        self.probes = ProbeResults(settings.options.mode, self.frontier.scope)
        self.shortcuts = ShortcutHistory(settings.options.mode)
        self.start_sitemaps = StartSitemaps(self.frontier.entries, self.frontier.scope)

    def apply(self, record: Record, offset: int) -> None:
        """`offset` is where the record is in the log."""
        self.frontier.apply(record, offset)
        self.novelty.apply(record)
        self.runs.apply(record)
        self.checks.apply(record)
        self.fragments.apply(record)
        self.redirects.apply(record)
        self.probes.apply(record)
        self.shortcuts.apply(record)
        self.start_sitemaps.apply(record)
