"""Replaces the addresses in a copy that mean nothing outside the tab that it was made in."""

import re

from render_crawler._extract.prerendered.page_file import Assets
from render_crawler._model.file_types import suffix_for
from render_crawler._model.prerendering import PageCopy

_CSS_TYPE = "text/css"
_ANY_BLOB = re.compile(r"blob:https?://[^/\s]{1,300}/[\da-f-]{36}")
_EMPTY_ADDRESS = "data:,"
# As it is, as JSON may escape it, and inside a parameter, or a parameter of that.
_SLASH = r"(?:\\?/|%(?:25)?2F)"
_COLON = r"(?::|%(?:25)?3A)"
_LOOPBACK_ADDRESS = re.compile(
    r"""(?:="|": ?"|url\(\W{0,6})(https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?)[/"]"""
)


def portable_html(copy: PageCopy, local_origin: str, assets: Assets) -> str:
    """`local_origin` is that of our own server. What the HTML then names is added to `assets`."""
    blob_addresses: dict[str, str] = {}

    def portable(text: str) -> str:
        text = _ANY_BLOB.sub(lambda found: blob_addresses.get(found[0], _EMPTY_ADDRESS), text)
        return without_origin(text, local_origin)

    # A style sheet may name the others.
    for blob in sorted(copy.blobs, key=lambda blob: blob.media_type.startswith(_CSS_TYPE)):
        media_type, _, _parameters = blob.media_type.partition(";")
        body = portable(blob.body.decode(errors="replace")).encode() if media_type == _CSS_TYPE else blob.body
        blob_addresses[blob.address] = assets.add(body, suffix_for(media_type))
    html = portable(copy.html)
    for index, css in enumerate(copy.shared_sheets):
        address = assets.add(portable(css).encode(), ".css")
        html = html.replace(f'<link data-shared-sheet="{index}">', f'<link rel="stylesheet" href="{address}">')
    return html


def without_origin(text: str, origin: str) -> str:
    """Each address at the origin becomes one that starts with its path."""
    _scheme, _, authority = origin.partition("://")
    host, _, port = authority.partition(":")
    if host not in text:
        return text
    # The patterns would take long over a whole page with its style sheets, so they get only the parts that need them.
    parts = (_part_without_origin(part, host, port) if host in part else part for part in text.split("<"))
    return "<".join(parts)


def _part_without_origin(part: str, host: str, port: str) -> str:
    # Such an attribute is built from `location.hostname`. In text, the same may be an example.
    part = re.sub(rf'(?<==")(?:https?:)?//{re.escape(host)}/', "/", part)
    pattern = rf"((?:(?:http|ws)s?{_COLON})?({_SLASH}){{2}})?{re.escape(host)}{_COLON}{port}(?!\d)({_SLASH})?"
    return re.sub(pattern, lambda found: found[3] or found[2] or "", part, flags=re.IGNORECASE)


def other_loopback_origin(html: str) -> str | None:
    """The first that an attribute, a style or JSON-LD names. It comes from the app or its data, so it is left."""
    found = _LOOPBACK_ADDRESS.search(html)
    return found[1] if found else None
