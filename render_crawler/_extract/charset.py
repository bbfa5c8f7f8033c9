"""Turns a served page or sitemap into text, as a browser would."""

from typing import NamedTuple

from frostwork.encoding import resolve_label
from w3lib.encoding import html_to_unicode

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
    if body[-len(_UNFINISHED_META_TAG) :].lower() == _UNFINISHED_META_TAG:
        # w3lib 2.6 reads past the end of such a body, and panics.
        body += b" "
    codec, text = html_to_unicode(content_type, body, url=_WESTERN_URL)
    return Decoded(text, codec)
