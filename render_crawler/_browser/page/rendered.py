"""What rendering a page gives, before it is joined with the served page."""

from dataclasses import dataclass, field

from render_crawler._browser.page.exploring import Explored
from render_crawler._browser.page.handover import Suspicion
from render_crawler._browser.page.script_results import Reading, ScriptRedirect
from render_crawler._browser.page.user_scripts import Evaluated
from render_crawler._model.exchanges import HttpExchange
from render_crawler._model.loading import Dependency
from render_crawler._model.prerendering import AppView
from render_crawler._model.sources import Source
from render_crawler._model.visitor_state import VisitorState


@dataclass
class Rendered:
    """All that the tab has learnt about a page."""

    # None if the page left before it could be read.
    reading: Reading | None = None
    redirect: ScriptRedirect | None = None
    # True if the deadline ended the waiting, the scrolling or the clicking.
    cut_off: bool = False
    # True if the page had to do without something that it seemed to need, such as the answer to a request.
    gave_up: bool = False
    detail: str | None = None
    cookies_changed: bool = False
    # As it was when the page was read, before any exploring.
    state: VisitorState = field(default_factory=VisitorState)
    # Set if the page must be loaded again in plain mode. It then has no pictures, and was not explored.
    suspicion: Suspicion | None = None
    # Requests that robots.txt forbids.
    forbidden_requests: list[str] = field(default_factory=list)
    missing_scripts: list[str] = field(default_factory=list)
    # True if our own rules kept a script or data from the page.
    had_requests_withheld: bool = False
    passing_failures: dict[str, str] = field(default_factory=dict)
    failed_requests: dict[str, str] = field(default_factory=dict)
    needed_requests: tuple[str, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    # False if every bot is known to be allowed one of its scripts.
    may_lack_all_scripts: bool = False
    # By URL, for some of those.
    answers: dict[str, str] = field(default_factory=dict)
    # Only with --check assets.
    asset_requests: tuple[str, ...] = ()
    # What it loaded, apart from its document. None if that cannot be asked for again.
    sources: tuple[Source, ...] | None = None
    # For --save warc and --capture.
    exchanges: tuple[HttpExchange, ...] = ()
    explored: Explored = field(default_factory=Explored)
    evaluated: Evaluated = field(default_factory=Evaluated)
    pictures: dict[str, bytes] = field(default_factory=dict)
    app_view: AppView | None = None

    @property
    def settled(self) -> bool:
        looks_unfinished = self.reading is not None and self.reading.unfinished is not None
        return not (self.cut_off or self.gave_up or looks_unfinished)
