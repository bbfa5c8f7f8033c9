"""A Content-Security-Policy lets a script insert any style rule, but may forbid the same rule written out."""

import re
from html import unescape

_POLICY_TAG = re.compile(r'<meta (?=[^<>]*http-equiv="content-security-policy")[^<>]*content="([^"]*)"', re.IGNORECASE)


def forbids_its_styles(html: str) -> bool:
    """`html` is a page that we have written."""
    tag = _POLICY_TAG.search(html)
    if tag is None or not ("<style" in html or ' style="' in html):
        return False
    directives = [directive.split() for directive in unescape(tag[1]).lower().split(";")]
    sources = {words[0]: words[1:] for words in directives if words}
    allowed = sources.get("style-src", sources.get("default-src"))
    return allowed is not None and "'unsafe-inline'" not in allowed
