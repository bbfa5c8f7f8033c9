"""Makes a link's address absolute, as a browser does."""

from urllib.parse import quote

from ada_url import join_url

# What a browser strips from both ends of an address.
_CONTROLS_AND_SPACE = "".join(map(chr, range(ord(" ") + 1)))
_ASCII = "".join(map(chr, range(128)))


def resolve(href: str, base: str = "about:blank", encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL that a browser makes of `href` on a page in that encoding, or None."""
    if not href.isascii() and not encoding.startswith("utf"):
        href = _with_encoded_query(href.strip(_CONTROLS_AND_SPACE), encoding)
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def _with_encoded_query(href: str, encoding: str) -> str:
    """A browser writes a query in the page's encoding, and the rest of an address in UTF-8."""
    before_fragment, hash_mark, fragment = href.partition("#")
    path, question_mark, query = before_fragment.partition("?")
    encoded_query = "".join(_percent_encoded(character, encoding) for character in query)
    return f"{path}{question_mark}{encoded_query}{hash_mark}{fragment}"


def _percent_encoded(character: str, encoding: str) -> str:
    try:
        return quote(character.encode(encoding), safe=_ASCII)
    except UnicodeEncodeError:
        # A character that the encoding lacks is sent as an HTML character reference.
        return quote(f"&#{ord(character)};")
