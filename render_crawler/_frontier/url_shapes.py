"""What trap detection reads from the shape of a URL. A hash route counts as more of the path."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from render_crawler._extract.lasting_words import numbers_in
from render_crawler._extract.tokens import is_made_up_value
from render_crawler._urls.parts import origin_of, parameter_name, target_of

_NUMBER = re.compile(r"-?\d+")
_LETTER = re.compile(r"[^\W\d_]")
_INDEX_FILE = re.compile(r"index\.\w+")
_DATE = re.compile(
    r"""
      (?<!\d) (?:1[89]|2\d)\d\d                             # a year, and then
      (?: [-/_.] (?:0?[1-9]|1[0-2]) (?!\d)                  # -01 or /1
        | (?:0[1-9]|1[0-2]) (?:[0-3]\d)? (?!\d) )           # 01 or 0105
    """,
    re.VERBOSE,
)
_ANY = "*"
_MOST_REPEATS = 4
# A percent sign that has been percent-encoded three times, as in an address inside an address inside an address.
_NESTED_ESCAPE = "%252525"


class Shape(NamedTuple):
    origin: str
    segments: tuple[str, ...]
    # Each as `name=value`.
    parameters: tuple[str, ...]


@lru_cache(maxsize=256)
def shape_of(url: str) -> Shape:
    segments: list[str] = []
    parameters: list[str] = []
    for address_or_route in target_of(url).split("#"):
        path, _, query = address_or_route.partition("?")
        segments += filter(None, path.split("/"))
        parameters += filter(None, query.split("&"))
    if segments and _INDEX_FILE.fullmatch(segments[-1]):
        segments.pop()
    return Shape(origin_of(url), tuple(segments), tuple(parameters))


def path_pattern(url: str) -> str:
    """The path without its numbers and tokens, such as `/en/news/page/*`."""
    return "/" + "/".join(map(_without_numbers, shape_of(url).segments))


def kind_of(url: str) -> str:
    """The end of the path pattern and the names of the parameters, such as `page/*?sort`.

    What comes before the last name is left out, since a trap may put anything there.
    """
    shape = shape_of(url)
    segments = _from_last_name(tuple(map(_without_numbers, shape.segments)))
    names = {_without_numbers(parameter_name(parameter)) for parameter in shape.parameters}
    return f"{'/'.join(segments)}?{'&'.join(sorted(names))}"


def name_in_folder(url: str) -> str:
    """What stays of the address when its page is copied to another folder, such as `product/57`."""
    shape = shape_of(url)
    return f"{'/'.join(_from_last_name(shape.segments))}?{'&'.join(shape.parameters)}"


def is_numbered_item(url: str, parent: str) -> bool:
    """True if the URL ends in a number that is no date, and has nothing to do with the numbers of its parent.

    That is how a catalogue links to its items. A page's other languages, its days and its filters keep its numbers.
    """
    shape = shape_of(url)
    if not all(parameter_name(parameter) == "id" for parameter in shape.parameters):
        return False
    ending = "".join((shape.parameters or shape.segments)[-1:]).removeprefix("id=")
    if is_made_up_value(ending) or _DATE.search(target_of(url)):
        return False
    return bool(numbers_in(ending)) and _shares_no_number(url, parent)


def adds_a_name(url: str, parent: str) -> bool:
    """True if the path is its parent's with one more name, as after a filter is chosen or a wrong relative link."""
    before = Counter(shape_of(parent).segments)
    after = Counter(shape_of(url).segments)
    return bool(before) and before < after and any(_LETTER.search(segment) for segment in after - before)


def repeats_itself(url: str) -> bool:
    """True for the addresses that a wrong relative link makes, or a link that carries the page's own address."""
    if _NESTED_ESCAPE in url or url.count("?") > _MOST_REPEATS:
        return True
    # Numbers and single letters repeat in ordinary addresses: map tiles, hashed folders.
    names = Counter(segment for segment in shape_of(url).segments if len(segment) > 1 and not segment.isdigit())
    return max(names.values(), default=0) > _MOST_REPEATS


def _shares_no_number(url: str, parent: str) -> bool:
    return numbers_in(target_of(url)).isdisjoint(numbers_in(target_of(parent)))


def _without_numbers(segment: str) -> str:
    return _ANY if is_made_up_value(segment) else _NUMBER.sub(_ANY, segment)


def _from_last_name(segments: tuple[str, ...]) -> tuple[str, ...]:
    named = [index for index, segment in enumerate(segments) if _LETTER.search(segment)]
    return segments[named[-1] :] if named else segments
