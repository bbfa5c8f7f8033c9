"""Takes out of a shell and its copy what a prerendered page must not have."""

import re
from collections import Counter
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from render_crawler._extract.content.consent import boxes_asking_for_consent
from render_crawler._extract.dom import attribute, parse_html

# JSON-LD is content.
SCRIPTS = 'script:not([type="application/ld+json" i])'
# The page gets one of its own, at the very start.
_CHARSETS = "meta[charset], meta[http-equiv=content-type i]"
_HINTS = "link:is([rel=preload i], [rel=modulepreload i], [rel=prefetch i], [rel=preconnect i], [rel=dns-prefetch i])"
_OWN_ADDRESS = 'link[rel=canonical i], link[hreflang], meta[property="og:url"]'
_HIDES_SOMETHING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def script_name(script: LexborNode) -> str:
    """The same for a script of the shell and for the empty one that stands for it in the copy."""
    if attribute(script, "src") or script.text():
        return attribute(script, "src") or script.text()
    return attribute(script, "data-script")


def clean_copy(copy: LexborHTMLParser, shell: LexborHTMLParser, *, keeps_own_address: bool) -> None:
    """A page that stands in for any missing address has none of its own."""
    _remove_injected_scripts(copy, shell)
    own_hints = {attribute(link, "href") for link in shell.css(_HINTS)}
    _remove(link for link in copy.css(_HINTS) if attribute(link, "href") not in own_hints)
    _remove(copy.css(_CHARSETS))
    # An app may put its title before the shell's. Browsers take the first, but other readers may not.
    _remove(copy.css("head > title")[1:])
    _remove(boxes_asking_for_consent(copy.css("button")))
    if not keeps_own_address:
        _remove(copy.css(_OWN_ADDRESS))


def clean_shell(shell: LexborHTMLParser) -> None:
    _remove(shell.css(_CHARSETS))
    _remove(filter(_stands_in_for_the_app, shell.css("noscript")))


def _remove_injected_scripts(copy: LexborHTMLParser, shell: LexborHTMLParser) -> None:
    unseen = Counter(map(script_name, shell.css(SCRIPTS)))
    for script in copy.css(SCRIPTS):
        name = script_name(script)
        unseen[name] -= 1
        if unseen[name] < 0:
            script.decompose()


def _stands_in_for_the_app(noscript: LexborNode) -> bool:
    """Such as "Please enable JavaScript". One that only loads a style sheet or counts the visit is still of use."""
    content = parse_html(noscript.text())
    if content.css_first("meta[http-equiv=refresh i]"):
        return True
    if any(_HIDES_SOMETHING.search(style.text()) for style in content.css("style")):
        return True
    return content.body is not None and bool(content.body.text().strip())


def _remove(elements: Iterable[LexborNode]) -> None:
    # One may lie inside another, so they are only detached.
    for element in list(elements):
        if element.parent is not None:
            element.decompose(recursive=False)
