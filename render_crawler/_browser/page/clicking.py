"""Explores a page's controls for --click: depth-first, within bounds, and without repeating the site's menus."""

from dataclasses import dataclass

from render_crawler._browser.page.script_results import Control, Found, Outcome, Quiet, Reading
from render_crawler._browser.page.tab import Tab
from render_crawler._http.document import Document
from render_crawler._model.loading import Job
from render_crawler._policy.unsafe_actions import is_dangerous_control
from render_crawler._urls.parts import origin_of

CLICKS_PER_PAGE = 300
REPEATS_PER_CONTROL = 50
NESTING = 5
RELOADS_PER_PAGE = 25
# A control that gave the same links on this many pages is not worked again, but for a check now and then.
AGREEING_PAGES = 3
CHECK_EVERY = 25
_REMEMBERED = 5_000


@dataclass
class _Record:
    links: dict[str, Found]
    agreeing: int = 1
    reused: int = 0


class ControlMemory:
    """What each control revealed on earlier pages."""

    def __init__(self) -> None:
        self._records: dict[tuple[str, str], _Record] = {}

    def recall(self, origin: str, control: Control) -> dict[str, Found] | None:
        record = self._records.get((origin, control.name))
        # A "Reviews" tab that was empty three times may not be the fourth; a theme switch in the header will be.
        if record is None or record.agreeing < AGREEING_PAGES or not (control.chrome or record.links):
            return None
        record.reused += 1
        return record.links if record.reused % CHECK_EVERY else None

    def note(self, origin: str, control: Control, links: dict[str, Found]) -> None:
        record = self._records.get((origin, control.name))
        if record is None:
            if len(self._records) < _REMEMBERED:
                self._records[origin, control.name] = _Record(links)
        elif record.agreeing:
            # Once it has differed, it is the page's own for good.
            record.agreeing = record.agreeing + 1 if record.links.keys() == links.keys() else 0


class Clicker:
    def __init__(self, tab: Tab, job: Job, document: Document, reading: Reading, memory: ControlMemory) -> None:
        self._tab, self._job, self._document, self._memory = tab, job, document, memory
        self._known = {link.url for link in reading.links}
        self._present: dict[str, Control] = {}
        self._seen: set[str] = set()
        self._clicks = self._reloads = 0
        self.found: dict[str, Found] = {}

    async def explore(self) -> None:
        origin = origin_of(self._job.url)
        await self._look()
        # The page's own controls first, in case the bounds end the exploring.
        for control in sorted(self._newcomers(), key=lambda control: control.chrome):
            if (links := self._memory.recall(origin, control)) is None:
                before = len(self.found)
                await self._explore(control, [])
                if self._clicks < CLICKS_PER_PAGE:
                    self._memory.note(origin, control, dict(list(self.found.items())[before:]))
            else:
                self.found |= {url: link for url, link in links.items() if url not in self._known}

    async def _explore(self, control: Control, openers: list[Control]) -> None:
        """Work a control, then what it reveals; and again while that brings something new, as "load more" does."""
        for repeat in range(REPEATS_PER_CONTROL):
            if not await self._bring_back(control, openers, persist=repeat == 0):
                return
            before = len(self.found)
            moved = await self._work(control)
            revealed = self._newcomers()
            for inner in revealed if len(openers) < NESTING else ():
                # A "load more" that is drawn anew each time is the same control, not a nested one.
                if inner.name != control.name:
                    await self._explore(inner, [*openers, control])
            if moved or len(self.found) == before:
                return

    async def _bring_back(self, control: Control, openers: list[Control], *, persist: bool) -> bool:
        """Make the control present, by reopening what revealed it, and if need be on a fresh copy of the page."""
        if self._clicks >= CLICKS_PER_PAGE:
            return False
        for fresh in (False, True) if persist else ():
            if self._find(control):
                break
            if fresh and not await self._reload():
                break
            deepest = max((n for n, opener in enumerate(openers) if self._find(opener)), default=len(openers))
            for opener in openers[deepest:]:
                if self._find(opener):
                    await self._work(opener)
        return self._find(control) is not None

    async def _work(self, control: Control) -> bool:
        """True if it tried to take the app to another route."""
        tab, present = self._tab, self._find(control)
        assert present is not None
        self._clicks += 1
        await tab.until_ready(await tab.call(Quiet, "activate", present.key))
        outcome = await tab.call(Outcome, "outcome")
        if tab.passage.left_for:
            outcome.links.append(Found(tab.passage.left_for, "", "click", None))
            tab.passage.left_for = None
        for link in outcome.links:
            if link.url not in self._known:
                self.found.setdefault(link.url, link)
        if outcome.moved:
            await self._come_back()
        if outcome.moved or outcome.changed:
            await self._look()
        return outcome.moved

    async def _come_back(self) -> None:
        tab = self._tab
        await tab.until_ready(await tab.call(Quiet, "comeBack"))
        showing = {link.url for link in (await tab.call(Outcome, "showing")).links}
        if showing - self._known - self.found.keys() and not await self._reload():
            # Another view is showing and cannot be got rid of, so nothing more would be this page's.
            self._clicks = CLICKS_PER_PAGE

    async def _reload(self) -> bool:
        """From the document that we hold, so the server is not asked for the page again."""
        if self._reloads >= RELOADS_PER_PAGE:
            return False
        self._reloads += 1
        self._tab.finish()
        await self._tab.until_ready(await self._tab.open(self._job, self._document, again_at=self._job.url, last=True))
        await self._look()
        return True

    async def _look(self) -> None:
        self._tab.passage.clicking = True
        self._present = {control.key: control for control in await self._tab.call(list[Control], "controls")}

    def _find(self, control: Control) -> Control | None:
        return self._present.get(control.key) or next(
            (c for c in self._present.values() if c.name == control.name), None
        )

    def _newcomers(self) -> list[Control]:
        fresh = [control for key, control in self._present.items() if key not in self._seen]
        self._seen.update(self._present)
        return [control for control in fresh if not is_dangerous_control(control.description)]
