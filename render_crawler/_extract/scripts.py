"""What a page's HTML says about its scripts."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.hashing import digest
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._urls.resolving import resolve

# The values of `type` with which a browser runs a script. Others, such as JSON-LD, are data.
_RUNNABLE_TYPE = re.compile(
    r"""
    (?: module | (?:text|application) / (?:x-)? (?:java|ecma|j) script [\d.]* )?
    \s* (?: ; .* )?     # parameters
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
# An attribute such as `onclick=`. The pattern begins with plain letters, which the search can skip to, and only then
# looks back to check that a name begins there.
_EVENT_HANDLER = re.compile(rb"""on(?<=[\s"'/]on)[a-z]{3,30}\s*=""")
# An escaped quote, as in a template literal, begins no string. Each would be followed to the end of its line in vain.
_STRING_OR_NUMBER = re.compile(
    r"""
      " (?<!\\") (?: [^"\\\n] | \\. )*+ "
    | ' (?<!\\') (?: [^'\\\n] | \\. )*+ '
    | \d+
    """,
    re.VERBOSE,
)


def may_run_scripts(page: ParsedPage) -> bool:
    """False only if it makes no difference whether a browser runs scripts. A wrong True merely costs a tab."""
    if is_sandboxed(page):
        return False
    if page.elements("noscript"):
        return True
    if any(is_runnable(script) for script in page.elements("script")) or _embeds_svg(page):
        return True
    # Bytes are put in lower case much faster than text that goes beyond ASCII.
    html = page.html.encode(errors="replace").lower()
    # An escaped script tag may be in the `srcdoc` of a frame.
    return b"javascript:" in html or b"&lt;script" in html or _EVENT_HANDLER.search(html) is not None


def script_fingerprint(page: ParsedPage) -> str:
    """The same for pages that load the same code, whatever data their inline scripts carry."""
    sources = set()
    for script in filter(is_runnable, page.elements("script")):
        if address := attribute(script, "src"):
            sources.add(resolve(address, page.base_url) or address)
        else:
            sources.add(_STRING_OR_NUMBER.sub("", script.text()))
    return digest("\n".join(sorted(sources)))


def is_sandboxed(page: ParsedPage) -> bool:
    """True if its Content-Security-Policy turns scripts off, and with them a refresh."""
    for directive in re.split("[;,]", page.header("Content-Security-Policy").lower()):
        words = directive.split()
        if words and words[0] == "sandbox" and "allow-scripts" not in words:
            return True
    return False


def _embeds_svg(page: ParsedPage) -> bool:
    """Such a picture is no page of the crawl, so only a tab finds its links and runs its scripts."""
    for element in (*page.elements("embed"), *page.elements("object")):
        if any("svg" in attribute(element, name).lower() for name in ("type", "src", "data")):
            return True
    return False


def is_runnable(script: LexborNode) -> bool:
    return _RUNNABLE_TYPE.fullmatch(attribute(script, "type").strip()) is not None
