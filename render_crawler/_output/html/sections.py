"""Groups a site's pages by folder, into few enough sections to take in at a verify_only."""

from collections import Counter, defaultdict
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._urls.parts import origin_of, path_of

_MOST_SECTIONS = 18
# A folder with this much of the site, such as /en/ or /docs/, says little; its subfolders say more.
_DOMINANT_SHARE = 0.7
_DEEPEST_FOLDER = 4
# A path with this many different queries, such as /product?id=12, works as a folder.
_LEAST_QUERIES = 3


class Section(NamedTuple):
    name: str
    nodes: list[int]


def sections_of(survey: CrawlIndex) -> list[Section]:
    """The largest first. The smallest are joined into one if there are too many."""
    groups = _by_folder(survey, list(survey.ok), 1)
    for depth in range(2, _DEEPEST_FOLDER + 1):
        largest = max(groups, key=lambda name: len(groups[name]))
        if len(groups[largest]) < _DOMINANT_SHARE * len(survey.ok):
            break
        subfolders = _by_folder(survey, groups[largest], depth)
        # Folders that hold a page each, as in /product/12/, are pages and no sections.
        if 2 * len(subfolders) > len(groups[largest]):
            break
        del groups[largest]
        for name, nodes in subfolders.items():
            groups.setdefault(name, []).extend(nodes)
    sections = sorted(map(Section._make, groups.items()), key=lambda section: (-len(section.nodes), section.name))
    if len(sections) <= _MOST_SECTIONS:
        return sections
    kept, rest = sections[: _MOST_SECTIONS - 1], sections[_MOST_SECTIONS - 1 :]
    return [*kept, Section(f"{len(rest):,} smaller sections", [node for section in rest for node in section.nodes])]


def _by_folder(survey: CrawlIndex, nodes: list[int], depth: int) -> dict[str, list[int]]:
    places = {node: _place(survey, survey.graph.urls[node]) for node in nodes}
    folders = {"/".join(place[:-1][: depth + 1]) for place in places.values()}
    variants = Counter(map("/".join, places.values()))
    groups: dict[str, list[int]] = defaultdict(list)
    for node, place in places.items():
        head = "/".join(place[: depth + 1])
        if head in folders:
            # This also puts the page /blog with /blog/first-post.
            name = f"{head}/"
        elif place[-1] and variants[head] >= _LEAST_QUERIES:
            name = f"{head}?…"
        else:
            name = "/".join([*place[:-1], ""])
        groups[name].append(node)
    return dict(groups)


def _place(survey: CrawlIndex, url: str) -> list[str]:
    """The origin, if it is not the site's, and then each step of the path or the hash route."""
    origin, route = origin_of(url), url.partition("#")[2].partition("?")[0]
    steps = (path_of(url) + (f"#{route}" if route else "")).split("/")[1:]
    return ["" if origin == survey.origin else origin, *steps]
