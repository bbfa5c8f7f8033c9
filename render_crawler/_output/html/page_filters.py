"""The filters of the table of pages.

Each choice of a filter is a list of nodes. A count and the table that it opens come from the same list, so they agree.
"""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import has_no_text, needs_scripts_to_read
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.reach import ReachClass
from render_crawler._output.html.routes import Count, route

# The list of the pages on which any finding is fixed.
TO_EDIT = "edit"


class Filter(StrEnum):
    """Each value is a parameter in the report's addresses."""

    FOUND = auto()
    READ = auto()
    SECTION = auto()
    BOT = auto()
    # Whatever else a count stands for, such as the pages of one fix. It has no drop-down.
    LIST = auto()


class Choice(NamedTuple):
    value: str
    label: str
    nodes: list[int]


class PageFilters:
    """The choices for FOUND and READ are there from the start. Each part of the summary adds those that it links to."""

    def __init__(self, index: CrawlIndex) -> None:
        self.choices: dict[Filter, dict[str, Choice]] = {name: {} for name in Filter}
        for choice in _found_choices(index):
            self.add(Filter.FOUND, *choice)
        for choice in _read_choices(index):
            self.add(Filter.READ, *choice)

    def add(self, name: Filter, value: str, label: str, nodes: Iterable[int]) -> Count:
        self.choices[name][value] = Choice(value, label, list(nodes))
        return self.count(name, value)

    def add_list(self, value: str, label: str, nodes: Iterable[int]) -> Count:
        return self.add(Filter.LIST, value, label, nodes)

    def nodes(self, name: Filter, value: str) -> list[int]:
        return self.choices[name][value].nodes

    def count(self, name: Filter, value: str) -> Count:
        return Count(len(self.nodes(name, value)), route("pages", **{name.value: value}))

    def counts_by_section(self, name: Filter, value: str) -> dict[str, Count]:
        chosen = set(self.nodes(name, value))
        return {
            section.value: Count(
                len(chosen.intersection(section.nodes)), route("pages", section=section.value, **{name.value: value})
            )
            for section in self.choices[Filter.SECTION].values()
        }


def _found_choices(index: CrawlIndex) -> list[Choice]:
    """A page's cell shows the label of the last choice that holds it."""
    reach = index.reach
    pages = real_pages(index)
    hidden = list(filter(reach.is_hidden, pages))

    def of_class(reach_class: ReachClass, nodes: Iterable[int]) -> list[int]:
        return [node for node in nodes if reach.class_of(node) is reach_class]

    return [
        Choice("yes", "Yes", of_class(ReachClass.STATIC, pages)),
        Choice("no", "No", hidden),
        Choice("interaction", "No, it takes a scroll or a click", of_class(ReachClass.INTERACTION, hidden)),
        Choice("form", "Only a form leads there", list(filter(reach.needs_form, pages))),
        Choice("unlinked", "No link leads there", of_class(ReachClass.UNLINKED, pages)),
    ]


def _read_choices(index: CrawlIndex) -> list[Choice]:
    pages = real_pages(index)
    unchecked = [node for node, page in pages.items() if page.live is None]
    without_text = [node for node, page in pages.items() if has_no_text(page)]
    unreadable = [node for node, page in pages.items() if needs_scripts_to_read(page, index)]
    others = {*unchecked, *without_text, *unreadable}
    return [
        Choice("yes", "Yes", [node for node in pages if node not in others]),
        Choice("unchecked", "Not checked", unchecked),
        Choice("empty", "No main text at all", without_text),
        Choice("no", "No", unreadable),
    ]
