"""XML that a browser shows as a page: XHTML, and documents with an XSLT style sheet."""

import re
from contextlib import suppress
from html import unescape
from typing import NamedTuple

from lxml import etree

XHTML_TYPE = "application/xhtml+xml"
XML_TYPES = (XHTML_TYPE, "application/xml", "text/xml")
_XHTML_PREFIX = "{http://www.w3.org/1999/xhtml}"
# Sitemaps and feeds are lists for machines, even where a style sheet makes them readable.
_ROOTS_OF_LISTS = ("urlset", "sitemapindex", "rss", "feed", "RDF")
_XSLT_TYPE = re.compile(r"""type\s*=\s*["'](?:text/xsl|(?:text|application)/xml|application/xslt\+xml)["']""")
# Browsers know HTML's entities without reading the DTD. A CDATA section is matched only to be left as it is.
_CDATA_OR_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|(?P<entity>&[A-Za-z][A-Za-z0-9]*;)", re.DOTALL)


class XmlPage(NamedTuple):
    # The same elements, written so that an HTML parser reads them.
    html: str
    # True if a style sheet makes another document of it, which takes a browser.
    is_transformed: bool


def begins_a_page(first_bytes: bytes) -> bool:
    """Judges a document by what comes up to its root element."""
    parser = etree.XMLPullParser(events=("start",), resolve_entities=False, recover=True)
    with suppress(etree.XMLSyntaxError):
        parser.feed(first_bytes)
    _event, root = next(iter(parser.read_events()), (None, None))
    if not isinstance(root, etree._Element):
        return False
    _namespace, _, name = root.tag.rpartition("}")
    return root.tag == f"{_XHTML_PREFIX}html" or (_names_xslt(root) and name not in _ROOTS_OF_LISTS)


def read_xml_page(text: str) -> XmlPage:
    """A document that is not well-formed is left for the HTML parser to make the best of."""
    # Since lxml 5, a parser expands only the document's own entities, and reads no file or address for one.
    parser = etree.XMLParser(encoding="utf-8")
    try:
        root = etree.fromstring(_CDATA_OR_ENTITY.sub(_by_number, text).encode(), parser)
    except etree.XMLSyntaxError:
        return XmlPage(text, is_transformed=False)
    for element in root.iter(f"{_XHTML_PREFIX}*"):
        element.tag = element.tag.removeprefix(_XHTML_PREFIX)
    html = etree.tostring(root, method="html", encoding="unicode", doctype="<!DOCTYPE html>")
    return XmlPage(html, _names_xslt(root))


def _names_xslt(root: etree._Element) -> bool:
    instructions = root.itersiblings(etree.ProcessingInstruction, preceding=True)
    return any(_XSLT_TYPE.search(instruction.text or "") for instruction in instructions)


def _by_number(found: re.Match[str]) -> str:
    characters = unescape(found[0]) if found["entity"] else found[0]
    if characters == found[0]:
        return characters
    return "".join(f"&#{ord(character)};" for character in characters)
