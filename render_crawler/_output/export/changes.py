"""The pages that were added, changed or removed between two crawls."""

from collections.abc import Sequence
from enum import StrEnum, auto
from pathlib import Path

from msgspec.structs import replace

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.fact_changes import changed_facts
from render_crawler._analysis.wording import counted
from render_crawler._model.enums import Outcome
from render_crawler._model.records import Facts, Page
from render_crawler._output.export.table import Row, Table
from render_crawler._urls.parts import origin_of, target_of


class _Change(StrEnum):
    ADDED = auto()
    CHANGED = auto()
    REMOVED = auto()


class Changes:
    def __init__(self, baseline: Path, log: Path) -> None:
        self._old = CrawlIndex.with_pages(baseline)
        self._new = CrawlIndex.with_pages(log)
        self._coverage = Coverage(self._new)
        self._rows: list[Row] = []
        unmatched = {self._old.portable_url(page.url): page for page in self._old.ok_pages.values()}
        for page in self._new.ok_pages.values():
            old_page = unmatched.pop(self._new.portable_url(page.url), None)
            if old_page is None:
                self._add_row(_Change.ADDED, page)
            elif fields := self._changed_fields(old_page, page):
                self._add_row(_Change.CHANGED, page, fields)
        removed = self._known_to_be_gone(unmatched)
        for page in removed:
            self._add_row(_Change.REMOVED, page)
        self._unknown_count = len(unmatched) - len(removed)

    def table(self) -> Table:
        return Table(self._rows, text_columns="change url title".split(), csv_columns="change url title fields".split())

    def notices(self) -> list[str]:
        """What the table cannot show."""
        notices = []
        if self._unknown_count:
            pages = counted(self._unknown_count, "page")
            cause = self._coverage.shortfall or "it ran no scripts"
            notices.append(f"Not listed as removed: {pages} that {self._new.log} did not get to ({cause}).")
        if self._coverage.traps_cut:
            notices.append(f"{self._coverage.traps_cut} A page that is listed as removed may be among them.")
        if not Coverage(self._old).complete:
            notices.append(f"{self._old.log} is incomplete, so pages listed as added may have been there before.")
        return notices

    def _add_row(self, change: _Change, page: Page, fields: Sequence[str] = ()) -> None:
        cells = {"change": change, "url": page.url, "title": page.title, "fields": list(fields)}
        self._rows.append(Row(cells, json_value=cells))

    def _known_to_be_gone(self, unmatched: dict[str, Page]) -> list[Page]:
        """`unmatched` holds the old pages that are no good page in the new crawl, by portable URL."""
        stopped_running_scripts = self._old.ran_scripts and not self._new.ran_scripts
        if self._coverage.complete and not stopped_running_scripts:
            return list(unmatched.values())
        # A page that a partial crawl did not get to may well be there.
        new = self._new
        answered = {new.portable_url(page.url) for page in new.pages.values() if page.outcome != Outcome.FAILED}
        return [page for url, page in unmatched.items() if url in answered]

    def _changed_fields(self, old_page: Page, new_page: Page) -> list[str]:
        both_rendered = old_page.live is not None and new_page.live is not None
        before = old_page.live if both_rendered else old_page.served
        after = new_page.live if both_rendered else new_page.served
        if before is None or after is None:
            return []
        if before.canonical != after.canonical:
            before = self._on_new_origin(before)
        fields = [fact.value for fact in changed_facts(before, after, self._new)]
        if before.text_hash != after.text_hash:
            fields.append("text")
        return fields

    def _on_new_origin(self, old_facts: Facts) -> Facts:
        """The facts as they would read on the new crawl's origin."""
        canonical = old_facts.canonical
        if canonical and origin_of(canonical) == self._old.origin:
            return replace(old_facts, canonical=self._new.origin + target_of(canonical))
        return old_facts
