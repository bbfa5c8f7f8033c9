"""The ways in which a fast tab may not have been faithful to a page. Such a page is handed to plain mode."""

from enum import StrEnum


class Doubt(StrEnum):
    """The values are those of js/stand-ins/doubts.js, and go into the `plain` field of the page's record."""

    SERVICE_WORKER = "it uses a service worker"
    SERVICE_WORKER_REQUEST = "a request failed that its service worker may answer"
    SHARED_WORKER = "it uses a shared worker"
    FOREIGN_FRAME = "it listens to a frame from another origin"
    IMAGE_FAILED = "it watches an image that may not load"
    IMAGE_READ = "it reads the size or the pixels of an image"
    IMAGE_VARIANT = "it reads an image that comes in several sizes"
    IMAGE_LAYOUT = "it measures an image that has no set size"
    IMAGE_WRAPPER = "it measures an element around an image that has no set size"
    OTHER_IMAGE = "it waits for an image outside an img element"
    MEDIA = "it follows a video or a sound"
    FONT = "it waits for a font"
    AD_SCRIPT = "it fails without an ad network's script"


# Many pages give cause for these and show the same all the same. So they are checked in plain mode on some pages of
# each kind, and on every page once that has made a difference. Any other doubt always sends its page there.
OFTEN_HARMLESS = frozenset(
    {Doubt.SERVICE_WORKER, Doubt.FOREIGN_FRAME, Doubt.IMAGE_VARIANT, Doubt.IMAGE_WRAPPER, Doubt.FONT}
)
