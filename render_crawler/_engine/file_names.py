"""File names for saved pages: readable, safe on every system, and distinct where case is ignored."""

import re
from urllib.parse import unquote

from render_crawler._extract.markup import digest
from render_crawler._urls.parts import target_of

_READABLE_LENGTH = 60


def file_stem(url: str, content_digest: str) -> str:
    """The digest of the content is part of the name, so a new crawl never overwrites what an older log names."""
    readable = re.sub(r"[^a-z0-9]+", "-", unquote(target_of(url)).lower())[:_READABLE_LENGTH].strip("-") or "index"
    return f"{readable}-{digest(url + content_digest)}"
