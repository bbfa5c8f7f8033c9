"""The limits on the links of one page, served or live."""

from collections.abc import Collection

from render_crawler._model.enums import LoadError
from render_crawler._model.limits import LINK_CHARACTERS_PER_PAGE, LINKS_PER_PAGE
from render_crawler._model.loading import Failure, Fault
from render_crawler._model.records import Link


def too_many_links(links: Collection[Link]) -> Failure | None:
    if len(links) > LINKS_PER_PAGE:
        return Failure(LoadError.TOO_LARGE, f"over the limit of {LINKS_PER_PAGE:,} links per page", Fault.PAGE)
    if sum(len(link.url) for link in links) > LINK_CHARACTERS_PER_PAGE:
        detail = f"over the limit of {LINK_CHARACTERS_PER_PAGE:,} characters in the links of a page"
        return Failure(LoadError.TOO_LARGE, detail, Fault.PAGE)
    return None
