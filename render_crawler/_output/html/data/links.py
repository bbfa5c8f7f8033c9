"""The links of each page. A link that many pages have, as in a menu, is written once."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.wording import clipped
from render_crawler._extract.nofollow import is_nofollow
from render_crawler._model.enums import Via
from render_crawler._output.html.data.numbering import Numbering

_LONGEST_TEXT = 80
_SCRIPTED_WORDINGS: dict[str, str] = {
    Via.SCROLL: "added by JavaScript on scrolling",
    Via.CLICK: "added by JavaScript on a click",
    Via.SCRIPT_REDIRECT: "a redirect by JavaScript",
}
_SERVED_WORDINGS: dict[str, str] = {Via.REDIRECT: "a redirect", Via.FRAME: "a frame in the served HTML"}

# A link's target, its text, and its `static`, `rendered`, `via` and `rel`.
_Key = tuple[int, str, bool, bool | None, str, str | None]


class LinkTable:
    def __init__(self, index: CrawlIndex) -> None:
        self._index = index
        self._links: Numbering[_Key] = Numbering()

    def links_of(self, node: int) -> list[int]:
        """Positions in `rows`. The index keeps no link's text, so this reads the page's record again."""
        nodes = self._index.graph.nodes
        return [
            self._links[nodes[link.url], link.text, link.static, link.rendered, link.via, link.rel]
            for link in self._index.whole_record(node).links
        ]

    def rows(self) -> list[tuple[int, str, str, bool]]:
        """The target, the text, how the link appears, and whether a crawler without JavaScript can follow it."""
        return [
            (target, clipped(text, _LONGEST_TEXT), _describe(static, rendered, via, rel), static and via != Via.FORM)
            for target, text, static, rendered, via, rel in self._links
        ]


def _describe(static: bool, rendered: bool | None, via: str, rel: str | None) -> str:
    if via == Via.FORM:
        how = "a form"
    elif not static:
        how = _SCRIPTED_WORDINGS.get(via, "added by JavaScript")
    elif rendered is False and via != Via.REDIRECT:
        how = "in the served HTML only"
    else:
        how = _SERVED_WORDINGS.get(via, "in the served HTML")
    return f"{how}, nofollow" if rel and is_nofollow(rel) else how
