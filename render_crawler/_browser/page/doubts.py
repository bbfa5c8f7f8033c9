"""The ways in which a fast tab may not have been faithful to a page. Such a page is handed to plain mode."""

from enum import StrEnum


class Doubt(StrEnum):
    """The values are those of js/stand-ins/doubts.js, and go into the `plain` field of the page's record."""

    SERVICE_WORKER = "it uses a service worker"
    FOREIGN_FRAME = "it listens to a frame from another origin"


# Many pages give cause for these and show the same all the same. So they are checked in plain mode on some pages of
# each kind, and on every page once that has made a difference. Any other doubt always sends its page there.
OFTEN_HARMLESS = frozenset({Doubt.SERVICE_WORKER, Doubt.FOREIGN_FRAME})
