"""The file: the site's name, its summary, and a list of links under each section's heading."""

from collections.abc import Iterator
from pathlib import Path

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.copies import copies_and_originals
from render_crawler._analysis.wording import counted
from render_crawler._model.records import Page
from render_crawler._output.export.llms.escaping import as_block_text, as_destination, as_inline_text
from render_crawler._output.export.llms.labels import Labels
from render_crawler._output.export.llms.sections import sections_of
from render_crawler._output.export.published_pages import PublishedPages


class LlmsTxt:
    def __init__(self, log: Path) -> None:
        self._index = CrawlIndex.with_pages(log)
        self._published = PublishedPages(self._index, "llms.txt")
        self._leave_out_copies()
        self._pages = self._nearest_first()
        self._labels = Labels(self._pages, self._index)

    def lines(self) -> Iterator[str]:
        yield f"# {as_block_text(self._labels.site_name)}\n"
        if self._labels.summary:
            yield f"\n> {as_block_text(self._labels.summary)}\n"
        # The format's own parser fails on a file that has nothing between its title and its sections.
        yield "\nThe pages of this site, by section.\n"
        for section in sections_of(self._pages, self._labels, self._index.origin):
            yield f"\n## {as_block_text(section.name)}\n\n"
            yield from map(self._list_item, section.pages)

    def notices(self) -> Iterator[str]:
        index = self._index
        yield from self._published.notices()
        if self._pages and index.has_temporary_urls:
            yield "The links lead to a temporary server. Crawl the folder with --base-url to get its public URLs."
        if index.runs.may_be_signed_in:
            yield "The crawl may have been signed in. Look for private pages in the llms.txt before you publish it."
        if any(index.reading_of(page).is_of_first_release for page in self._pages):
            yield (
                "Release 0.1.0 did not record rules for Googlebot or canonicals in headers, and found fewer soft 404s, "
                "so some pages may not be indexable. Crawl again to be sure."
            )
        if not index.ran_scripts and (unrendered := sum(page.live is None for page in self._pages)):
            yield (
                f"The JavaScript of {counted(unrendered, 'page')} was not run, so titles are as served, "
                "and a page that JavaScript makes noindex or a soft 404 is listed."
            )
        yield from map(str, Coverage(index).doubts_about_pages())

    def _leave_out_copies(self) -> None:
        listed = self._published.pages
        for copy, original in copies_and_originals(self._index):
            if copy.url in listed and original.url in listed and copy.title == original.title:
                self._published.leave_out(copy, "duplicate")

    def _nearest_first(self) -> list[Page]:
        """That is the order of the site's menus. Unlike the order of the log, it is the same in every crawl."""
        listed = self._published.pages
        linked = [page.url for page in self._index.nearest_ok_pages() if page.url in listed]
        return [listed[url] for url in dict.fromkeys([*linked, *sorted(listed)])]

    def _list_item(self, page: Page) -> str:
        title = as_inline_text(self._labels.title_of(page))
        link = f"[{title}]({as_destination(self._published.address_of(page))})"
        description = self._labels.description_of(page)
        return f"- {link}: {as_inline_text(description)}\n" if description else f"- {link}\n"
