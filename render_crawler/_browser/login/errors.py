"""Says why a sign-in has failed, with the site's own words if it has any."""

from collections.abc import Sequence

from render_crawler._model.errors import CrawlError
from render_crawler._output.escaping import one_line

BY_HAND = "Sign in by hand, with the same command without --username."
CHECK_CREDENTIALS = "Check the user name and the password."
_MOST_QUOTES = 3


class SignInError(CrawlError):
    def __init__(self, cause: str, remedy: str, site_says: Sequence[str] = ()) -> None:
        quotes = [f'"{text}"' for text in site_says[:_MOST_QUOTES]]
        quoted = f" The site says: {', '.join(quotes)}" if quotes else ""
        super().__init__(one_line(f"Not signed in: {cause}.{quoted}") + f"\n{remedy}")


def without_query(url: str) -> str:
    """For messages. The query of a sign-in page holds tokens, and that of a GET form all that was typed."""
    address, _, _query = url.partition("?")
    return address
