"""Which bodies --save warc and --capture keep, and the words for those that they do not."""

from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.limits import BODY_BYTES, EXCHANGE_BYTES_PER_PAGE, EXCHANGES_PER_PAGE

BYTES_PER_MB = 1024 * 1024

IS_MEDIA = "video and sound are not archived"
TOO_LARGE = f"its body is over the limit of {BODY_BYTES // BYTES_PER_MB} MB"
PAGE_TOO_LARGE = f"the page's answers are over the limit of {EXCHANGE_BYTES_PER_PAGE // BYTES_PER_MB} MB together"
TOO_MANY = f"it and all later requests are over the limit of {EXCHANGES_PER_PAGE:,} for a page"
NO_ANSWER_YET = "it had no answer when the page was read"
UNFINISHED = "its body had not ended when the page was read"
CANCELLED = "the page cancelled it"
UNREADABLE = "the browser did not hand over its body"

# The last is how a camera sends one image after another.
_MEDIA_TYPES = ("video/", "audio/", "multipart/x-mixed-replace")
_MOST_LENGTH_DIGITS = 20


def not_sent(reason: str) -> str:
    return f"it was not sent: {reason}"


def reason_to_skip_body(exchange: HttpExchange) -> str | None:
    """Judges by the headers, so that such a body need not be read at all."""
    if exchange.kind is not ExchangeKind.DATA and exchange.media_type.startswith(_MEDIA_TYPES):
        return IS_MEDIA
    length = exchange.header("content-length")
    if length.isdecimal() and int(length[:_MOST_LENGTH_DIGITS]) > BODY_BYTES:
        return TOO_LARGE
    return None
