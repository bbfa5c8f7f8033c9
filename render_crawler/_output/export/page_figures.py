"""The pages as a spreadsheet, with what the link graph and the search signals say about each."""

from collections.abc import Iterator

from render_crawler._analysis.bots.results import results_by_bot
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.indexability import why_not_indexable
from render_crawler._analysis.derived.link_figures import link_figures
from render_crawler._analysis.derived.page_text import is_text_served
from render_crawler._model.bots import BOTS
from render_crawler._model.records import Facts, Page
from render_crawler._output.export.data_columns import DataColumns
from render_crawler._output.export.table import Row, Table

_FACTS = ("title", "description", "h1", "canonical", "robots", "words")
_COLUMNS = (
    *"url title status depth parent description h1 canonical robots words".split(),
    *"reach content indexable click_depth inlinks link_score".split(),
    *(f"served_{name}" for name in _FACTS),
    *(f"bot.{name}" for name in BOTS),
)


def page_figures_table(index: CrawlIndex) -> Table:
    data = DataColumns(index)
    return Table(_rows(index, data), text_columns=(), csv_columns=[*_COLUMNS, *data.headings])


def _rows(index: CrawlIndex, data: DataColumns) -> Iterator[Row]:
    figures = link_figures(index)
    bot_results = {f"bot.{bot.name}": result for bot, result in results_by_bot(index).items()}
    # Where a crawl began at a sitemap and has no home page, there is nothing to count clicks from.
    counts_clicks = not index.entry_points.listed_pages
    for node, page in index.ok_pages.items():
        cells = {
            **{name: getattr(shown_facts(page), name) for name in _FACTS},
            "url": page.url,
            "title": page.title,
            "status": page.status,
            "depth": page.depth,
            "parent": page.parent,
            "reach": index.reach.class_of(node),
            "content": _content_of(page, index),
            "indexable": why_not_indexable(page, index) is None,
            "click_depth": index.reach.by_links.depth(node) if counts_clicks else None,
            "inlinks": figures[node].inlinks,
            "link_score": figures[node].link_score,
            **{f"served_{name}": getattr(page.served or Facts(), name) for name in _FACTS},
            **{heading: result.answer_for(node) for heading, result in bot_results.items()},
            **data.cells(node),
        }
        yield Row(cells, json_value=cells)


def _content_of(page: Page, index: CrawlIndex) -> str | None:
    if page.live is None:
        return None
    return "served" if is_text_served(page, index) else "scripted"
