"""One version of a route's file, with the further files that it names."""

import hashlib
from dataclasses import dataclass, field
from urllib.parse import quote

_NAME_START = "prerender-"
_HEX_DIGITS = 12


@dataclass(frozen=True)
class PageFile:
    body: bytes
    # By their name in the site's root folder.
    assets: dict[str, bytes] = field(default_factory=dict)


class Assets:
    """Each is named for its content, so that pages share it and a cache never holds an old one."""

    def __init__(self, base_path: str) -> None:
        """`base_path` is that of the site's root folder, as it is in a URL."""
        self._base_path = base_path
        self.files: dict[str, bytes] = {}

    def add(self, body: bytes, suffix: str) -> str:
        """Returns its address."""
        name = _NAME_START + hashlib.sha256(body).hexdigest()[:_HEX_DIGITS] + suffix
        self.files[name] = body
        return quote(self._base_path, safe="/%@+") + name
