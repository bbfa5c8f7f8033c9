"""The lines that -vv shows about a page: what it waited for, and what it was refused."""

import logging
import re

# The `user:password@` of any URL in a text.
_LOGIN = re.compile(r"(?<=://)[^/?#\s]*@")
_SHOWN_URL_LENGTH = 300


def log_page(logger: logging.Logger, page_url: str, message: str, *arguments: object) -> None:
    """Like `logger.debug`, but the line begins with the page's URL, and no URL in it shows a login."""
    if logger.isEnabledFor(logging.DEBUG):
        line = f"{page_url}: {message % arguments}"
        logger.debug("%s", _LOGIN.sub("", line), stacklevel=2)


def shown_url(url: str) -> str:
    """A request's URL, short enough for a line of the log."""
    if url.startswith("data:"):
        # The rest is the resource's body.
        return "data:..."
    # The login goes first, because one that was cut in two could not be recognised.
    url = _LOGIN.sub("", url)
    return url if len(url) <= _SHOWN_URL_LENGTH else f"{url[:_SHOWN_URL_LENGTH]}..."
