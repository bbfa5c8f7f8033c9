"""The redirects as a table, each with where it ends."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import answer_at
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.records import Page
from render_crawler._output.export.table import Row, Table

_COLUMNS = "url status redirect_to hops final_url final_status".split()


def redirects_table(index: CrawlIndex) -> Table:
    rows = (_row(page, index) for page in index.pages.values() if page.redirect_to)
    return Table(rows, text_columns=_COLUMNS, csv_columns=_COLUMNS)


def _row(page: Page, index: CrawlIndex) -> Row:
    """A loop has no final URL, and an address that was not requested has no status."""
    redirects = [page.url]
    final_url = page.redirect_to
    answer = None
    while final_url and (answer := answer_at(final_url, index)) and answer.redirect_to:
        if final_url in redirects or len(redirects) > REDIRECT_HOPS:
            final_url = None
        else:
            redirects.append(final_url)
            final_url = answer.redirect_to
    cells = {
        "url": page.url,
        "status": page.status,
        "redirect_to": page.redirect_to,
        "hops": len(redirects),
        "final_url": final_url and (answer.url if answer else final_url),
        "final_status": answer.status if answer and final_url else None,
    }
    return Row(cells, json_value=cells)
