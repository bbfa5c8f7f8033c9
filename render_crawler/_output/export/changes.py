"""The pages that were added, changed or removed between two crawls."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum, auto
from pathlib import Path

from msgspec.structs import replace

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.fact_changes import ComparedFact, changed_facts
from render_crawler._analysis.derived.search_signals import robots_rules
from render_crawler._analysis.wording import counted
from render_crawler._log.reader import is_empty_file
from render_crawler._model.enums import SaveKind
from render_crawler._model.records import Checked, Facts, Page
from render_crawler._output.export.data_comparison import DataComparison
from render_crawler._output.export.removals import Removals
from render_crawler._output.export.table import Row, Table
from render_crawler._output.export.text_comparison import TextComparison
from render_crawler._urls.parts import is_http, origin_of, target_of


class _Change(StrEnum):
    ADDED = auto()
    CHANGED = auto()
    REMOVED = auto()


class _Doubt(StrEnum):
    AS_SERVED = "Compared only as served: {pages} whose JavaScript ran in just one of the crawls."
    UNSETTLED = "{pages} listed as changed had not finished loading in one of the crawls, and may be the same."
    OTHER_RELEASE = (
        "Different releases read the titles, canonicals and robots rules of {pages} listed as changed, "
        "which may be the only difference."
    )


_FACT_COLUMNS = [f"{age}_{fact}" for fact in ComparedFact for age in ("old", "new")]
_CSV_COLUMNS = [*"change url title fields status redirect_to file".split(), *_FACT_COLUMNS, "old_file"]


class Changes:
    def __init__(self, baseline: Path, log: Path) -> None:
        self._old = CrawlIndex(baseline) if is_empty_file(baseline) else CrawlIndex.with_pages(baseline)
        self._new = CrawlIndex.with_pages(log)
        self._coverage = Coverage(self._new)
        self._texts = TextComparison(self._old, self._new)
        self._data = DataComparison(self._old, self._new)
        self._doubts: Counter[_Doubt] = Counter()
        self._rows: list[Row] = []
        unmatched = {self._old.portable_url(page.url): page for page in self._old.ok_pages.values()}
        for page in self._new.ok_pages.values():
            old_page = unmatched.pop(self._new.portable_url(page.url), None)
            if old_page is None:
                self._add_row(_Change.ADDED, page.url, None, page)
            elif fields := self._changed_fields(old_page, page):
                self._add_row(_Change.CHANGED, page.url, old_page, page, fields)
        self._removals = Removals(self._old, self._new, missing=list(unmatched.values()))
        for removal in self._removals.found:
            self._add_row(_Change.REMOVED, removal.url, removal.old_page, removal.answer)

    def table(self) -> Table:
        return Table(self._rows, text_columns="change url title".split(), csv_columns=_CSV_COLUMNS)

    def notices(self) -> list[str]:
        """What the table cannot show."""
        notices = list(self._removals.notices())
        if self._coverage.traps_cut:
            notices.append(f"{self._coverage.traps_cut} A page that is listed as removed may be among them.")
        has_added_pages = any(row.cells["change"] is _Change.ADDED for row in self._rows)
        if not self._old.ok_pages:
            notices.append(f"{self._old.log} is empty, so every page is listed as added.")
        elif has_added_pages and not Coverage(self._old).complete:
            notices.append(f"{self._old.log} is incomplete, so pages listed as added may have been there before.")
        notices += self._texts.notices()
        notices += [doubt.format(pages=counted(count, "page")) for doubt, count in self._doubts.items()]
        return notices

    def _add_row(
        self, change: _Change, url: str, old: Page | None, new: Page | Checked | None, fields: Sequence[str] = ()
    ) -> None:
        """For a removed page, `new` is what its address answers now, if it was asked."""
        new_page = new if isinstance(new, Page) else None
        page = old if change is _Change.REMOVED else new_page
        cells: dict[str, object] = {
            "change": change,
            "url": url,
            "title": page and page.title,
            "fields": list(fields),
            "status": new and new.status,
            "redirect_to": new and new.redirect_to,
            "file": page and _saved_file(page),
            **dict.fromkeys(_FACT_COLUMNS),
            "old_file": old and _saved_file(old),
        }
        if old and new_page and (compared := _facts_to_compare(old, new_page)):
            for fact in ComparedFact:
                if fact in fields:
                    cells[f"old_{fact}"], cells[f"new_{fact}"] = map(fact.read, compared)
        self._rows.append(Row(cells, json_value=cells))

    def _changed_fields(self, old_page: Page, new_page: Page) -> list[str]:
        compared = _facts_to_compare(old_page, new_page)
        if compared is None:
            return []
        before, after = compared
        if self._old.reading_of(old_page).is_of_first_release != self._new.reading_of(new_page).is_of_first_release:
            before, after = _as_first_release_read(before), _as_first_release_read(after)
        if before.canonical != after.canonical:
            before = self._on_new_origin(before)
        fields = [fact.value for fact in changed_facts(before, after, self._new)]
        if self._texts.has_changed(old_page, new_page, before, after):
            fields.append("text")
        fields += self._data.changed_fields(old_page, new_page)
        self._note_doubts(old_page, new_page, fields)
        return fields

    def _note_doubts(self, old_page: Page, new_page: Page, fields: list[str]) -> None:
        if (old_page.live is None) != (new_page.live is None):
            self._doubts[_Doubt.AS_SERVED] += 1
        if fields and not (old_page.settled and new_page.settled):
            self._doubts[_Doubt.UNSETTLED] += 1
        has_new_facts = any(fact in fields for fact in ComparedFact)
        if has_new_facts and not self._old.reading_of(old_page).is_same_release(self._new.reading_of(new_page)):
            self._doubts[_Doubt.OTHER_RELEASE] += 1

    def _on_new_origin(self, old_facts: Facts) -> Facts:
        """The facts as they would read on the new crawl's origin."""
        canonical = old_facts.canonical
        if canonical and origin_of(canonical) == self._old.origin:
            return replace(old_facts, canonical=self._new.origin + target_of(canonical))
        return old_facts


def _saved_file(page: Page) -> str | None:
    return page.files.get(SaveKind.MARKDOWN) or next(iter(page.files.values()), None)


def _as_first_release_read(facts: Facts) -> Facts:
    """Release 0.1.0 passed over canonicals that are not http(s), and meta tags for one robot."""
    canonical = facts.canonical if facts.canonical and is_http(facts.canonical) else None
    return replace(facts, canonical=canonical, robots=", ".join(sorted(robots_rules(facts, agent=None))))


def _facts_to_compare(old: Page, new: Page) -> tuple[Facts, Facts] | None:
    """Those after scripts, if both crawls have them."""
    if old.live and new.live:
        return old.live, new.live
    return (old.served, new.served) if old.served and new.served else None
