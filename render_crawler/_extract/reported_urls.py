"""The address of a page's request, as the log may hold it."""

import re

from render_crawler._extract.volatile_text import without_volatile_parameters
from render_crawler._model.limits import TEXT_FIELD_LENGTH
from render_crawler._urls.parts import parameter_name, split_login

_MAY_HOLD_A_SECRET = re.compile(r"token|secret|passw|auth(?!or)|sess|sig(nature)?$|key$|jwt|nonce|^sid$", re.IGNORECASE)


def reported_url(url: str) -> str:
    """Without a login, and without the parameters that may hold a secret or that change on every load."""
    without_login, _login = split_login(url)
    address, _, query = without_login[:TEXT_FIELD_LENGTH].partition("?")
    kept = [parameter for parameter in query.split("&") if not _MAY_HOLD_A_SECRET.search(parameter_name(parameter))]
    return without_volatile_parameters(f"{address}?{'&'.join(kept)}")


def reported_source(source: str) -> str:
    """The same for a place in a script, such as `https://a.test/app.js?v=2:10:5`."""
    url, *line_and_column = source.rsplit(":", 2)
    return ":".join([reported_url(url), *line_and_column])
