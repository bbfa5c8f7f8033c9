"""Groups a site's pages by folder, into few enough sections to take in at a glance."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._output.html.readable_urls import HOME_PATH, readable_url
from render_crawler._urls.parts import origin_of, path_of

_MOST_SECTIONS = 18
# A folder with this much of the site, such as /en/ or /docs/, says little; its subfolders say more.
_DOMINANT_SHARE = 0.7
_DEEPEST_FOLDER = 4
# Folders that hold a page each, as in /product/12/, are pages and no sections.
_LEAST_AVERAGE_PAGES = 2
# A path with this many different queries, such as /product?id=12, works as a folder.
_LEAST_QUERIES = 3


class Section(NamedTuple):
    name: str
    nodes: list[int]

    @property
    def label(self) -> str:
        return "Top-level pages" if self.name == HOME_PATH else readable_url(self.name)


def sections_of(index: CrawlIndex, *troubled: Collection[int]) -> list[Section]:
    """The worst first, and among equals the largest. The last are joined into one if there are too many.

    Each of `troubled` holds the pages with one sort of trouble. The first sort counts most.
    """

    def worst_first(section: Section) -> tuple[list[int], int, str]:
        trouble_counts = [-sum(node in nodes for node in section.nodes) for nodes in troubled]
        return trouble_counts, -len(section.nodes), section.name

    sections = [Section(name, nodes) for name, nodes in _group_pages(index).items()]
    sections.sort(key=worst_first)
    if len(sections) <= _MOST_SECTIONS:
        return sections
    kept = sections[: _MOST_SECTIONS - 1]
    others = sections[_MOST_SECTIONS - 1 :]
    their_nodes = [node for section in others for node in section.nodes]
    return [*kept, Section(f"{len(others):,} other sections", their_nodes)]


def _group_pages(index: CrawlIndex) -> dict[str, list[int]]:
    """By top folder, with a folder that holds most of the site replaced by its subfolders."""
    groups = _group_by_folder(index, list(real_pages(index)), depth=1)
    for depth in range(2, _DEEPEST_FOLDER + 1):
        largest = max(groups, key=lambda name: len(groups[name]))
        page_count = len(groups[largest])
        if page_count < _DOMINANT_SHARE * len(real_pages(index)):
            break
        subfolders = _group_by_folder(index, groups[largest], depth)
        if page_count < _LEAST_AVERAGE_PAGES * len(subfolders):
            break
        del groups[largest]
        for name, nodes in subfolders.items():
            groups.setdefault(name, []).extend(nodes)
    return groups


def _group_by_folder(index: CrawlIndex, nodes: list[int], depth: int) -> dict[str, list[int]]:
    segments_by_node = {node: _segments(index.graph.urls[node], index.origin) for node in nodes}
    # The first segment is the origin.
    prefix_length = depth + 1
    folders = set()
    pages_by_path: Counter[str] = Counter()
    for segments in segments_by_node.values():
        folder_segments = segments[:-1]
        folders.add("/".join(folder_segments[:prefix_length]))
        pages_by_path["/".join(segments)] += 1
    groups: dict[str, list[int]] = defaultdict(list)
    for node, segments in segments_by_node.items():
        *folder_segments, file_name = segments
        prefix = "/".join(segments[:prefix_length])
        if prefix in folders:
            # This also puts the page /blog with /blog/first-post.
            name = f"{prefix}/"
        elif file_name and pages_by_path[prefix] >= _LEAST_QUERIES:
            name = f"{prefix}?…"
        else:
            name = "/".join([*folder_segments, ""])
        groups[name].append(node)
    return dict(groups)


def _segments(url: str, site_origin: str) -> list[str]:
    """The origin, or "" if it is the site's, and then each segment of the path and the hash route."""
    _, _, fragment = url.partition("#")
    route, _, _ = fragment.partition("?")
    path = f"{path_of(url)}#{route}" if route else path_of(url)
    origin = origin_of(url)
    shown_origin = "" if origin == site_origin else origin
    return [shown_origin, *path.removeprefix("/").split("/")]
