"""Where a page's links and pictures lead, for a file that is read somewhere else."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.srcset import srcset_candidates
from render_crawler._urls.resolving import resolve

# Until a script loads the picture, `src` is a placeholder.
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_NEVER_IN_A_SENTENCE = re.compile("[¶↩↑^🔗\ufe0e\ufe0f\u200b]*")
_WORDS_OF_A_PERMALINK = re.compile(r"permalink|anchor|link( to .*)?|(direct link|section titled) .*", re.DOTALL)


def target_of_link(link: LexborNode, page: ParsedPage) -> str | None:
    href = attribute(link, "href").strip()
    if href.lower().startswith(("mailto:", "tel:")):
        return href
    return resolve(href, page.base_url) if href not in ("", "#") else None


def leads_within_the_page(target: str, page: ParsedPage) -> bool:
    document, _, fragment = target.partition("#")
    return bool(fragment) and document == page.url.partition("#")[0]


def is_permalink(link: LexborNode, text: str) -> bool:
    """For a link within the page: a sign such as ¶, # or ↩, or words that only name such a sign."""
    text = text.strip().lower()
    parent = link.parent
    is_in_a_sentence = parent is not None and parent.tag in ("p", "li", "td") and parent.text(deep=False).strip()
    if is_in_a_sentence and not _NEVER_IN_A_SENTENCE.fullmatch(text):
        return False
    return not _WORD_CHARACTER.search(text) or _WORDS_OF_A_PERMALINK.fullmatch(text.strip("#¶§ ")) is not None


def source_of_image(image: LexborNode, page: ParsedPage) -> str | None:
    for name in _IMAGE_SOURCES:
        written = attribute(image, name).strip()
        if name.endswith("srcset"):
            written = next((candidate.address for candidate in srcset_candidates(written)), "")
        if written and (source := resolve(written, page.base_url)):
            return source
    return None


def is_tiny(element: LexborNode) -> bool:
    """As a counting pixel is."""
    return any(attribute(element, side) in ("0", "1") for side in ("width", "height"))
