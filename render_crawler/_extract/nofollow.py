"""Which links a search engine is asked not to follow."""

import re

# The same in js/dom/links.js.
_NOFOLLOW = re.compile(r"(?<!\S)(nofollow|sponsored|ugc)(?!\S)", re.IGNORECASE)


def is_nofollow(rel: str | None) -> bool:
    """Google treats `sponsored` and `ugc` as it does `nofollow`."""
    return rel is not None and _NOFOLLOW.search(rel) is not None
