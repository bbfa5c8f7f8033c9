"""The words that an SVG drawing holds or stands for."""

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, is_inside
from render_crawler._extract.running_text import running_text


def words_of_drawing(drawing: LexborNode) -> str:
    labels = [running_text(label) for label in drawing.css("text, foreignObject")]
    if any(labels):
        return " ".join(labels)
    # In a table, an icon is the cell's value. Elsewhere its name only repeats the text beside it.
    title = drawing.css_first("title")
    return (attribute(drawing, "aria-label") or (title.text() if title else "")) if is_inside(drawing, "td") else ""
