"""The address of a page's request, as the log may hold it."""

from render_crawler._extract.volatile_text import without_volatile_parameters
from render_crawler._model.limits import TEXT_FIELD_LENGTH
from render_crawler._model.redaction import may_name_a_secret
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import parameter_name


def reported_url(url: str, identity: Identity) -> str:
    """Without what `identity` drops, and without parameters that may hold a secret or that change on every load."""
    address, _, query = identity.of(url)[:TEXT_FIELD_LENGTH].partition("?")
    kept = [parameter for parameter in query.split("&") if not may_name_a_secret(parameter_name(parameter))]
    return without_volatile_parameters(f"{address}?{'&'.join(kept)}")


def reported_source(source: str, identity: Identity) -> str:
    """The same for a place in a script, such as `https://a.test/app.js?v=2:10:5`."""
    url, *line_and_column = source.rsplit(":", 2)
    return ":".join([reported_url(url, identity), *line_and_column])
