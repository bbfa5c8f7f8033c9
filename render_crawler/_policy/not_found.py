"""Tells real pages from what a site shows for an address that does not exist."""

from render_crawler._model.records import Facts, Probe
from render_crawler._urls.parts import is_hash_route, origin_of

PROBE_NAME = "render-crawl-not-found-"

# An app shell says next to nothing until its scripts run.
SHELL_WORDS = 50


def probe_key(url: str) -> str:
    """An origin has one probe for its paths and, if it has hash routes, one for those."""
    return origin_of(url) + "#" * is_hash_route(url)


def may_be_app_shell(status: int, served: Facts | None) -> bool:
    """True for a 404 that is worth rendering: hosts without rewrites answer every route of an app that way."""
    return status == 404 and served is not None and served.words < SHELL_WORDS


def shows_not_found(view_hash: str | None, facts: Facts, probe: Probe, home: Facts | None) -> bool:
    """True if a page shows what the probe showed. `facts` and `home` (the start page) are read after scripts."""
    if view_hash is not None and view_hash == probe.view_hash:
        return True
    # Suggestions make each showing differ, but the heading stays. It proves nothing if the start page has it too.
    missing = probe.live or probe.served
    if missing is None or home is None or not missing.h1 or missing.h1 == home.h1:
        return False
    return (facts.title, facts.h1) == (missing.title, missing.h1)
