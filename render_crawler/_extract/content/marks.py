"""What a tab has noted on an element of the HTML that it writes for Markdown. `js/content/marks.js` sets these."""

from enum import StrEnum, auto

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute

MARKS = "data-render-crawl"
# On an element in which a script has typeset a formula.
TEX_SOURCE = "data-render-crawl-tex"
# It follows a frame, and holds the frame's body.
FRAME_CONTENT_TAG = "frame-content"


class Mark(StrEnum):
    HIDDEN = auto()
    # Its own text does not show, but it keeps its place, and its children may show.
    BLANK = auto()
    # Fixed over the page, or there for screen readers only.
    ASIDE = auto()
    # These two are set where a style sheet has changed what the tag would do.
    BLOCK = auto()
    INLINE = auto()
    # A margin or a gap parts it from the text beside it.
    SPACED = auto()
    KEEPS_LINES = auto()
    MONOSPACE = auto()
    RAISED = auto()
    LOWERED = auto()
    STRUCK = auto()
    CLICKABLE = auto()
    UNSELECTABLE = auto()


def marks_of(element: LexborNode) -> list[str]:
    return attribute(element, MARKS).split()


def marked(mark: Mark) -> str:
    """A selector."""
    return f"[{MARKS}~={mark}]"
