"""Turns a served page or sitemap into text, as a browser would."""

from typing import NamedTuple

from frostwork.encoding import bom_encoding, declared_encoding, resolve_label
from w3lib.encoding import html_to_unicode, http_content_type_encoding

# Never requested. When w3lib has to guess an encoding, it favours the one that is usual under this top-level domain,
# which is windows-1252. Without the hint, an English page whose only byte beyond ASCII is "£" passes for Polish.
_WESTERN_URL = "https://example.uk/"
_UNFINISHED_META_TAG = b"<meta"


class Decoded(NamedTuple):
    text: str
    # Python's name for the encoding.
    codec: str

    @property
    def web_name(self) -> str:
        """The name by which a browser knows the encoding."""
        name = resolve_label(self.codec)
        assert name is not None
        return name.lower()


def decode_body(body: bytes, content_type: str = "") -> Decoded:
    """A byte order mark decides, then the Content-Type header, then the body's own declaration, then a guess."""
    codec, text = html_to_unicode(content_type, _safe_to_scan(body), url=_WESTERN_URL)
    return Decoded(text, codec)


def takes_a_guess(body: bytes, content_type: str) -> bool:
    """True if nothing names the encoding, and the body is not valid UTF-8 either."""
    if http_content_type_encoding(content_type) or bom_encoding(body) or _is_utf8(body):
        return False
    return declared_encoding(_safe_to_scan(body)) is None


def _is_utf8(body: bytes) -> bool:
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def _safe_to_scan(body: bytes) -> bytes:
    """w3lib 2.6 reads past the end of a body that ends in the middle of a meta tag, and panics."""
    if body[-len(_UNFINISHED_META_TAG) :].lower() == _UNFINISHED_META_TAG:
        return body + b" "
    return body
