"""The gist hash, which is the same for pages that show nothing new. Trap detection and --mode auto compare it."""

from collections.abc import Iterable
from urllib.parse import unquote

from msgspec import Struct

from render_crawler._extract.dom import attribute
from render_crawler._extract.hashing import digest
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.volatile_text import distinctive_words, lasting_url, url_stem, without_times_and_serials
from render_crawler._urls.parts import path_of


class Gist(Struct, frozen=True):
    """What the HTML contributes to the hash. The links are added later, since a browser may report more of them."""

    url: str
    words_and_images: frozenset[str] = frozenset()
    long_text_hash: str | None = None

    def hash_with_links(self, targets: Iterable[str]) -> str:
        """The same for pages that differ only in numbers, dates and links to more pages of their own kind."""
        if self.long_text_hash:
            return self.long_text_hash
        parts = self.words_and_images | leads_elsewhere(self.url, targets)
        return digest(" ".join(sorted(parts)))


def read_gist(page: ParsedPage) -> Gist:
    if page.long_text_hash:
        return Gist(page.url, long_text_hash=page.long_text_hash)
    images = {without_times_and_serials(attribute(image, "src")) for image in page.elements("img")}
    return Gist(page.url, frozenset(distinctive_words(page.text) | images))


def leads_elsewhere(url: str, targets: Iterable[str]) -> set[str]:
    """The targets that are not just more of the page's own kind: its next date, its next number or a way back to it."""
    own_stem = url_stem(url)
    own_path = path_of(url)
    elsewhere = set()
    for target in targets:
        if url_stem(target) == own_stem or _names_in_query(target, own_path):
            continue
        if lasting := lasting_url(target):
            elsewhere.add(lasting)
    return elsewhere


def _names_in_query(target: str, path: str) -> bool:
    """True for a link such as `/login?next=PATH`."""
    if "?" not in target or path in ("", "/"):
        return False
    _address, _, query = target.partition("?")
    return path in unquote(query)
