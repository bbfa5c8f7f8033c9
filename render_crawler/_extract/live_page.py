"""Reads a live page and compares it with the served one, in one call that a worker process can make."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._extract.page_data import PageData
from render_crawler._extract.script_changes import Content, with_changes, with_served_side
from render_crawler._model.audit import Audit


class LivePage(Struct, frozen=True):
    # Its `audit` is for both sides.
    data: PageData
    # The words of the links to mail addresses and phone numbers that were not served.
    new_contact_labels: frozenset[str] = frozenset()


def read_and_compare(
    extract_live: Callable[[], PageData], served: Content | None, served_audit: Audit, *, keeps_content: bool = False
) -> LivePage:
    """`served` is None for a page without scripts. The content is costly to send back from a worker."""
    live = extract_live()
    audit = with_served_side(live.audit, served_audit)
    content = live.content if keeps_content else None
    if served is None or live.content is None:
        return LivePage(replace(live, audit=audit, content=content))
    audit = with_changes(audit, served, live.content)
    return LivePage(replace(live, audit=audit, content=content), live.content.contact_labels - served.contact_labels)
