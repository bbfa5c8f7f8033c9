"""Fills the templates in parts.html. A value is escaped unless it came out of a template itself."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from string import Template

from render_crawler._output.escaping import as_markup

_PART = re.compile(r"<!-- part: (\w+) -->\n(.*?)\s*(?=<!-- part: |\Z)", re.S)


class Html(str):
    """Markup that is safe to insert as it is."""


def asset(name: str) -> Html:
    return Html(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def part(template: str, /, **values: object) -> Html:
    return Html(_templates()[template].substitute({name: _escaped(value) for name, value in values.items()}))


def joined(pieces: Iterable[Html]) -> Html:
    return Html("".join(pieces))


def _escaped(value: object) -> str:
    if isinstance(value, Html):
        return value
    return f"{value:,}" if isinstance(value, int) else as_markup(str(value))


@cache
def _templates() -> dict[str, Template]:
    parts = [*_PART.findall(asset("parts.html")), ("report", asset("report.html"))]
    return {name: Template(text) for name, text in parts}
