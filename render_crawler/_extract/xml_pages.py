"""XML that a browser shows as a page."""

import re
from contextlib import suppress
from html import unescape

from lxml import etree

XHTML_TYPE = "application/xhtml+xml"
XML_TYPES = (XHTML_TYPE, "application/xml", "text/xml")
_XHTML_PREFIX = "{http://www.w3.org/1999/xhtml}"
_XSLT_TYPE = re.compile(r"""type\s*=\s*["'](?:text/xsl|(?:text|application)/xml|application/xslt\+xml)["']""")
# Browsers know HTML's entities without reading the DTD. A CDATA section is matched only to be left as it is.
_CDATA_OR_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|(?P<entity>&[A-Za-z][A-Za-z0-9]*;)", re.DOTALL)


def is_xhtml(first_bytes: bytes) -> bool:
    root = _root_element(first_bytes)
    # Unlike `root.tag`, this does not decode the name, which a parser that recovers may have left invalid.
    return root is not None and next(root.iter(f"{_XHTML_PREFIX}html"), None) is root


def names_xslt(first_bytes: bytes) -> bool:
    """True if the document asks to be shown through an XSLT style sheet."""
    root = _root_element(first_bytes)
    if root is None:
        return False
    instructions = root.itersiblings(etree.ProcessingInstruction, preceding=True)
    return any(_XSLT_TYPE.search(instruction.text or "") for instruction in instructions)


def xhtml_as_html(text: str) -> str:
    """The same elements, written so that an HTML parser reads them. Text that is not well-formed stays as it is."""
    # Since lxml 5, a parser expands only the document's own entities, and reads no file or address for one.
    parser = etree.XMLParser(encoding="utf-8")
    try:
        root = etree.fromstring(_CDATA_OR_ENTITY.sub(_by_number, text).encode(), parser)
    except etree.XMLSyntaxError:
        return text
    for element in root.iter(f"{_XHTML_PREFIX}*"):
        element.tag = element.tag.removeprefix(_XHTML_PREFIX)
    return etree.tostring(root, method="html", encoding="unicode", doctype="<!DOCTYPE html>")


def _root_element(first_bytes: bytes) -> etree._Element | None:
    parser = etree.XMLPullParser(events=("start",), resolve_entities=False, recover=True)
    with suppress(etree.XMLSyntaxError):
        parser.feed(first_bytes)
    _event, root = next(iter(parser.read_events()), (None, None))
    return root if isinstance(root, etree._Element) else None


def _by_number(found: re.Match[str]) -> str:
    characters = unescape(found[0]) if found["entity"] else found[0]
    if characters == found[0]:
        return characters
    return "".join(f"&#{ord(character)};" for character in characters)
