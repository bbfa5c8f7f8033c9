"""A link as one integer, an edge, so that the links of a large site fit in memory at four bytes each.

    bits 4 and up   the node of the link's target
    bit 3           set if the link is `nofollow`
    bit 2           set if following the link costs no click, as with a redirect
    bits 0 and 1    the `Ability` that it takes to follow the link

Loops over all links of a site unpack an edge in place, since a call for each would double their time:

    target = edge >> TARGET_SHIFT
    costs_no_click = edge & NO_CLICK
    ability = edge & ABILITY_MASK
"""

from enum import IntEnum

from render_crawler._extract.nofollow import is_nofollow
from render_crawler._model.enums import REDIRECT_VIAS, Via
from render_crawler._model.records import Link

TARGET_SHIFT = 4
NOFOLLOW = 0b1000
NO_CLICK = 0b100
ABILITY_MASK = 0b011


class Ability(IntEnum):
    """What a visitor can do. Each includes the ones before it."""

    READ_HTML = 0
    RUN_SCRIPTS = 1
    SCROLL_AND_CLICK = 2
    SEND_FORMS = 3


_INTERACTIVE_VIAS = (Via.SCROLL, Via.CLICK)


def link_edge(link: Link, target: int, moved_to: str | None) -> int:
    """`moved_to` is where the page that holds the link redirects, if it does."""
    # A served link needs no bits for its ability, which is 0.
    edge = target << TARGET_SHIFT
    if link.via == Via.FORM:
        # Served or not, since no search engine sends a form.
        edge |= Ability.SEND_FORMS
    elif not link.static:
        edge |= Ability.SCROLL_AND_CLICK if link.via in _INTERACTIVE_VIAS else Ability.RUN_SCRIPTS
    if link.url == moved_to and link.via in REDIRECT_VIAS:
        edge |= NO_CLICK
    if link.rel and is_nofollow(link.rel):
        edge |= NOFOLLOW
    return edge


def document_edge(document: int) -> int:
    """From a hash route to its document, which anybody gets who follows a link to the route."""
    return document << TARGET_SHIFT | NO_CLICK


def route_edge(route: int) -> int:
    """To a route such as `#Alpha` from another document, whose own link is recorded without the fragment."""
    return route << TARGET_SHIFT | Ability.RUN_SCRIPTS


def is_form(edge: int) -> bool:
    return edge & ABILITY_MASK == Ability.SEND_FORMS


def is_served(edge: int) -> bool:
    return not edge & ABILITY_MASK


def costs_a_click(edge: int) -> bool:
    return not edge & NO_CLICK
