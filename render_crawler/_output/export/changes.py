"""The pages that were added, changed or removed between two crawls."""

from pathlib import Path

from msgspec.structs import replace

from render_crawler._analysis.checks.script_effects import changed_fields
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.wording import counted
from render_crawler._model.records import Facts, Page
from render_crawler._output.export.tables import Row, Table
from render_crawler._urls.parts import origin_of, target_of

_COLUMNS = ("change", "url", "title", "fields")


def changes_between(baseline: Path, log: Path) -> tuple[Table, list[str]]:
    """The changes, and notices about what they cannot show."""
    old, new = CrawlIndex.with_pages(baseline), CrawlIndex.with_pages(log)
    left = {old.portable(page.url): page for page in old.ok.values()}
    rows: list[Row] = []
    for page in new.ok.values():
        earlier = left.pop(new.portable(page.url), None)
        if earlier is None:
            rows.append(_row("added", page, []))
        elif fields := _differences(earlier, old, page, new):
            rows.append(_row("changed", page, fields))

    notices, coverage = [], Coverage(new)
    # A page that a partial crawl did not get to may well be there.
    saw_all = coverage.complete and (new.ran_scripts or not old.ran_scripts)
    answered = {new.portable(page.url) for page in new.pages.values() if page.outcome != "failed"}
    removed = [page for key, page in left.items() if saw_all or key in answered]
    rows += [_row("removed", page, []) for page in removed]
    if unknown := len(left) - len(removed):
        cause = coverage.shortfall or "it ran no scripts"
        notices.append(f"Not listed as removed: {counted(unknown, 'page')} that {log} did not get to ({cause}).")
    if not Coverage(old).complete:
        notices.append(f"{baseline} is incomplete, so pages listed as added may have been there before.")
    return Table([(row, row) for row in rows], _COLUMNS[:3], _COLUMNS), notices


def _row(change: str, page: Page, fields: list[str]) -> Row:
    return dict(zip(_COLUMNS, (change, page.url, page.title, fields), strict=True))


def _differences(earlier: Page, old: CrawlIndex, page: Page, new: CrawlIndex) -> list[str]:
    before, after = (earlier.live, page.live) if earlier.live and page.live else (earlier.served, page.served)
    if before is None or after is None:
        return []
    if before.canonical != after.canonical:
        before = _moved(before, old, new)
    fields = changed_fields(before, after, new)
    return [*fields, "text"] if before.text_hash != after.text_hash else fields


def _moved(facts: Facts, old: CrawlIndex, new: CrawlIndex) -> Facts:
    """The facts as they would read on the new crawl's origin."""
    if facts.canonical and origin_of(facts.canonical) == old.origin:
        return replace(facts, canonical=new.origin + target_of(facts.canonical))
    return facts
