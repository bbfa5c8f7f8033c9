"""Groups URLs by the kind of page that they probably show."""

import re

from render_crawler._urls.parts import target_of


def route_pattern(url: str) -> str:
    """A name for the kind of page that a URL probably shows, such as `/product/*` or `/search?page&q`."""
    address, hash_mark, route = target_of(url).partition("#")
    path, _, query = (route or address).partition("?")
    lead, *segments = path.split("/")
    # The first segment names a section only if something follows it; a language prefix does not count.
    literal = min(len(segments) - 1, 2 if segments and re.fullmatch(r"[a-z]{2}(-[A-Za-z]{2})?", segments[0]) else 1)
    shape = [s if not s or (n < literal and not re.search(r"\d{2}|^\d", s)) else "*" for n, s in enumerate(segments)]
    names = "&".join(sorted({pair.partition("=")[0] for pair in query.split("&")}))
    return (address + hash_mark if route else "") + "/".join([lead, *shape]) + (f"?{names}" if names else "")
