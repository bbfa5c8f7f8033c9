"""Formulas, sums and codes that are a page's subject, though they have no words."""

import re
from collections.abc import Iterable, Iterator

from render_crawler._extract.parsed_page import ParsedPage

_MOST_HEADINGS = 20
# Capitals and digits that take turns, as in C6H12O6 or 2N3904. With one turn, it is a week, a quarter or an hour.
_CODE_IN_CAPITALS = re.compile(r"\b(?=[A-Z\d]{0,14}(?:[A-Z]\d{1,9}[A-Z]|\d[A-Z]{1,9}\d))[A-Z\d]{3,15}\b")
# Such as CVE-2021-44228 or BUG-417. One that ends in a year may be a month.
_NUMBERED_NAME = re.compile(r"\b[A-Z]{2,10}(?:-\d{4})?-(?!(?:19|2\d)\d\d\b)\d{3,9}\b")
_TOKEN_OR_DATE = re.compile(r"^[\dA-F]{8,}$|(?:19|20)\d\d")
# With its result. A sum without one is the question of a captcha.
_EQUATION = re.compile(r"(?<![\d.])[\d.]{1,15}(?: ?[-+*/^x\u00d7\u00f7\u2212] ?[\d.]{1,15}){1,8} ?= ?-?\d[\d.]{0,15}")


def codes_in_headings(page: ParsedPage) -> Iterator[str]:
    """Anywhere else, such a code may as well be the id of a request."""
    headings = [*page.elements("title"), *page.elements("h1"), *page.elements("h2")]
    for heading in headings[:_MOST_HEADINGS]:
        text = heading.text()
        yield from _NUMBERED_NAME.findall(text)
        for code in _CODE_IN_CAPITALS.findall(text):
            if not _TOKEN_OR_DATE.search(code):
                yield code


def equations(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if "=" in line:
            yield from _EQUATION.findall(line)
