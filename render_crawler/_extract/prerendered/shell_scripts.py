"""When each of a shell's scripts runs."""

from enum import Enum, auto
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.scripts import is_runnable


class Timing(Enum):
    # As soon as the parser gets there.
    AT_ONCE = auto()
    # Whenever it has arrived.
    ASYNC = auto()
    # In order, once the page has been parsed.
    DEFERRED = auto()
    NEVER = auto()


class Script(NamedTuple):
    html: str
    timing: Timing
    # As it is written. Empty for an inline script.
    address: str
    # True for a module's file that another module may import just as its tag loads it.
    can_be_imported: bool


def read_script(element: LexborNode) -> Script:
    address = attribute(element, "src")
    is_module = attribute(element, "type").strip().lower() == "module"
    has_conditions = "integrity" in element.attrs or attribute(element, "crossorigin") == "use-credentials"
    can_be_imported = is_module and bool(address) and not has_conditions
    return Script(element.html or "", _timing_of(element, is_module), address, can_be_imported)


def _timing_of(element: LexborNode, is_module: bool) -> Timing:
    names = element.attrs
    if not is_runnable(element) or ("nomodule" in names and not is_module):
        return Timing.NEVER
    can_wait = is_module or "src" in names
    if can_wait and "async" in names:
        return Timing.ASYNC
    return Timing.DEFERRED if is_module or (can_wait and "defer" in names) else Timing.AT_ONCE
