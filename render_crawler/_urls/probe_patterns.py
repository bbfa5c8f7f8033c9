"""Groups the URLs that one handler of a site probably answers, and makes up another address for that handler."""

import re
from collections.abc import Collection

from render_crawler._urls.parts import origin_of, parameter_name, target_of
from render_crawler._urls.patterns import url_pattern

# The group keeps the delimiters in the list that `split` gives.
_DELIMITER = re.compile(r"([/?&=#])")
_FILE_ENDING = re.compile(r"\.(html?|php|aspx?|jsp)$")


def probe_pattern(url: str) -> str:
    """Such as `https://a.test/product/*` or `https://a.test/doku.php?id=*`."""
    address, _, query = url.partition("?")
    if not query:
        return url_pattern(url)
    names = sorted({parameter_name(parameter) for parameter in query.split("&")})
    return f"{address}?{'&'.join(f'{name}=*' for name in names)}"


def parts_of(url: str) -> list[str]:
    """Its segments, names and values after the origin, with the delimiters between them."""
    return _DELIMITER.split(target_of(url))


def made_up_url(example: str, varying: Collection[int], name: str) -> str:
    """`varying` holds the positions in `parts_of(example)` where the pattern's URLs differ. Each gets the name.

    So does a number in a path, since a site may go by that and ignore the words after it.
    """
    parts = parts_of(example)
    values = [position for position in range(0, len(parts), 2) if parts[position] and not _is_a_name(parts, position)]
    numbers = [position for position in values if parts[position].isdecimal() and "?" not in example]
    for position in {*(set(values).intersection(varying) or values[-1:]), *numbers}:
        ending = _FILE_ENDING.search(parts[position])
        parts[position] = name + (ending[0] if ending else "")
    return origin_of(example) + "".join(parts)


def _is_a_name(parts: list[str], position: int) -> bool:
    return parts[position + 1 : position + 2] == ["="]
