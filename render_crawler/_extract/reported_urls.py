"""The address of a page's request, as the log may hold it."""

import re

from render_crawler._extract.volatile_text import without_volatile_parameters
from render_crawler._model.limits import TEXT_FIELD_LENGTH
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import parameter_name

_MAY_HOLD_A_SECRET = re.compile(r"token|secret|passw|auth(?!or)|sess|sig(nature)?$|key$|jwt|nonce|^sid$", re.IGNORECASE)


def reported_url(url: str, identity: Identity) -> str:
    """Without what `identity` drops, and without parameters that may hold a secret or that change on every load."""
    address, _, query = identity.of(url)[:TEXT_FIELD_LENGTH].partition("?")
    kept = [parameter for parameter in query.split("&") if not _MAY_HOLD_A_SECRET.search(parameter_name(parameter))]
    return without_volatile_parameters(f"{address}?{'&'.join(kept)}")


def reported_source(source: str, identity: Identity) -> str:
    """The same for a place in a script, such as `https://a.test/app.js?v=2:10:5`."""
    url, *line_and_column = source.rsplit(":", 2)
    return ":".join([reported_url(url, identity), *line_and_column])
