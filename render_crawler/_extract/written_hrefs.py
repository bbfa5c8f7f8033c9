"""A link's address as it is written in its page, which is what somebody has to search for to mend it.

Most are written as a path from the root, or for another origin as the whole URL. The log leaves those out.
"""

from render_crawler._model.enums import REDIRECT_VIAS, Via
from render_crawler._model.limits import TEXT_FIELD_LENGTH
from render_crawler._model.records import Link
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of, target_of


def href_fields(written: str, url: str, page_origin: str, identity: Identity) -> tuple[str | None, bool]:
    """The values for a link's `href` and `absolute`."""
    if page_origin + written == url:
        return None, False
    if written == url:
        return None, origin_of(url) == page_origin
    return identity.as_written(written.strip())[:TEXT_FIELD_LENGTH], False


def written_href(link: Link, page_url: str) -> str:
    """Empty for a link that is no element, such as a redirect."""
    if link.href is not None:
        return link.href
    if link.via in (*REDIRECT_VIAS, Via.FORM):
        return ""
    is_whole_url = link.absolute or origin_of(link.url) != origin_of(page_url)
    return link.url if is_whole_url else target_of(link.url)
