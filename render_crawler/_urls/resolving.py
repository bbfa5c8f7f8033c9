"""Makes a link's address absolute, as a browser does."""

from urllib.parse import quote

from ada_url import join_url

_BLANKS = "".join(map(chr, range(0x21)))
_ASCII = "".join(map(chr, range(0x80)))


def resolve(href: str, base: str = "about:blank", encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL that a browser makes of `href` on a page in that encoding, or None."""
    if not href.isascii() and not encoding.startswith("utf"):
        href = _with_encoded_query(href.strip(_BLANKS), encoding)
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def _with_encoded_query(href: str, encoding: str) -> str:
    def encoded(character: str) -> str:
        try:
            return quote(character.encode(encoding), safe=_ASCII)
        except UnicodeEncodeError:
            return f"%26%23{ord(character)}%3B"

    rest, hash_mark, fragment = href.partition("#")
    path, question_mark, query = rest.partition("?")
    return f"{path}{question_mark}{''.join(map(encoded, query))}{hash_mark}{fragment}"
