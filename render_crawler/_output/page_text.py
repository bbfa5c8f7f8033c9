"""Keeps a page's Markdown or HTML as text, with its lines and tabs."""

from render_crawler._output.escaping import one_line


def printable_document(text: str) -> str:
    """Each kind of line break becomes a line feed, and there is none at the end."""
    return "\n".join(map(_printable_line, text.rstrip().splitlines()))


def _printable_line(line: str) -> str:
    return "\t".join(map(one_line, line.split("\t")))
