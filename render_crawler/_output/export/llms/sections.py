"""Divides a site's pages into sections, by the folders of their addresses."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from render_crawler._model.records import Page
from render_crawler._output.export.llms.labels import Labels
from render_crawler._urls.parts import origin_of, path_of

_TOP_SECTION = "Pages"
# The format lets a reader skip the section of this name.
_RESERVED_NAME = "Optional"
_INDEX_FILE = re.compile(r"/index\.\w+$")


class Section(NamedTuple):
    name: str
    pages: list[Page]


def sections_of(pages: Sequence[Page], labels: Labels, origin: str) -> list[Section]:
    """The pages keep their order. Those in no section of their own come first, and each other site is one section."""
    own_pages = [page for page in pages if origin_of(page.url) == origin]
    top_pages, folders = _top_pages_and_folders(own_pages)
    names = {folder: _name_of(folder, members, labels) for folder, members in folders.items()}
    name_counts = Counter(name.casefold() for name in [_TOP_SECTION, _RESERVED_NAME, *names.values()])

    sections = [Section(_TOP_SECTION, top_pages)] if top_pages else []
    for folder, members in folders.items():
        name = names[folder]
        # Readers keep sections by name, so of two with one name they would lose the first.
        is_taken = name_counts[name.casefold()] > 1
        own_page_first = sorted(members, key=lambda page: _segments(page) != folder)
        sections.append(Section(f"{name} (/{'/'.join(folder)}/)" if is_taken else name, own_page_first))

    other_sites: defaultdict[str, list[Page]] = defaultdict(list)
    for page in pages:
        if origin_of(page.url) != origin:
            other_sites[origin_of(page.url)].append(page)
    return [*sections, *(Section(site, members) for site, members in other_sites.items())]


def _top_pages_and_folders(pages: list[Page]) -> tuple[list[Page], dict[tuple[str, ...], list[Page]]]:
    """Looks inside a folder such as /docs/ that holds all pages but the home page."""
    paths = [_segments(page) for page in pages]
    depth = 1
    folders = _folders_at(depth, pages, paths)
    while len(folders) == 1:
        [members] = folders.values()
        outside_count = len(pages) - len(members)
        if outside_count > 1:
            break
        depth += 1
        deeper = _folders_at(depth, pages, paths)
        if outside_count and not deeper:
            break
        folders = deeper
    in_folders = {page.url for members in folders.values() for page in members}
    return [page for page in pages if page.url not in in_folders], folders


def _folders_at(depth: int, pages: list[Page], paths: list[tuple[str, ...]]) -> dict[tuple[str, ...], list[Page]]:
    """Those with several pages, not all of which differ only in their query."""
    folders: defaultdict[tuple[str, ...], list[Page]] = defaultdict(list)
    for page, path in zip(pages, paths, strict=True):
        if len(path) >= depth:
            folders[path[:depth]].append(page)
    with_pages_inside = {path[:depth] for path in paths if len(path) > depth}
    return {folder: members for folder, members in folders.items() if len(members) > 1 and folder in with_pages_inside}


def _name_of(folder: tuple[str, ...], pages: list[Page], labels: Labels) -> str:
    """The title of the folder's own page, or else the folder's name."""
    for page in pages:
        if _segments(page) == folder:
            return labels.title_of(page)
    words = re.sub(r"[-_\s]+", " ", unquote(folder[-1])).strip() or folder[-1]
    return words[0].upper() + words[1:]


def _segments(page: Page) -> tuple[str, ...]:
    """The same for /docs, /docs/ and /docs/index.html."""
    path = _INDEX_FILE.sub("", path_of(page.url))
    return tuple(filter(None, path.split("/")))
