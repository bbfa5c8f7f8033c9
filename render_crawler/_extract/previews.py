"""The Open Graph and Twitter tags, from which a shared link gets its preview."""

from collections.abc import Mapping

from render_crawler._extract.dom import attribute, collapse_whitespace
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.volatile_text import same_text
from render_crawler._model.audit import TagChange
from render_crawler._model.limits import LINK_TEXT_LENGTH, TEXT_FIELD_LENGTH

_PREFIXES = ("og:", "twitter:")
_MOST_CHANGES = 3
_LONGEST_NAME = 50


def read_preview(page: ParsedPage) -> dict[str, str]:
    """By name. The values of several tags with one name are joined."""
    values: dict[str, dict[str, None]] = {}
    for meta in page.elements("meta"):
        name = (attribute(meta, "property") or attribute(meta, "name")).lower()[:_LONGEST_NAME]
        if name.startswith(_PREFIXES) and (content := collapse_whitespace(attribute(meta, "content"))):
            values.setdefault(name, {})[content[:TEXT_FIELD_LENGTH]] = None
    return {name: ", ".join(distinct)[:TEXT_FIELD_LENGTH] for name, distinct in values.items()}


def preview_changes(served: Mapping[str, str], live: Mapping[str, str]) -> tuple[TagChange, ...]:
    """The first few."""
    changed = [name for name in {**served, **live} if not same_text(served.get(name), live.get(name))]
    return tuple(TagChange(name, _short(served.get(name)), _short(live.get(name))) for name in changed[:_MOST_CHANGES])


def _short(value: str | None) -> str | None:
    return value and value[:LINK_TEXT_LENGTH]
