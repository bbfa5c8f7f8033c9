"""What a page's record was made from, so that --previous can tell whether it still holds. See docs/log.md."""

from enum import StrEnum, auto

from msgspec import Struct, field


class SourceKind(StrEnum):
    DATA = auto()
    SCRIPT = auto()
    STYLE = auto()
    FRAME = auto()
    IMAGE = auto()
    FONT = auto()


class Source(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A GET request, and the answer that it got."""

    # Of the request and the answer together, so it also serves as the name of the source.
    digest: str
    # Without the origin, if that is the page's. Empty for the page's own document.
    target: str = ""
    kind: str = SourceKind.DATA.value
    # Those that the page's script set, with lower-case names.
    headers: dict[str, str] = field(default_factory=dict)
    # At most one of these two validators is kept.
    etag: str = ""
    last_modified: str = ""
    # Of the response headers that can change a page. A validator does not vouch for them.
    header_digest: str = ""


class Sources(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    document: Source
    # In the log, a source that an earlier page of the same origin spells out is given by its digest alone.
    requests: tuple[Source | str, ...] = ()
    # The same for pages that run the same code.
    scripts: str = ""
    # True if the page was reached without a navigation.
    by_route: bool = False
    # Digests of the cookies and storage that its scripts found, and of those that it left if it changed any.
    state_before: str = ""
    state_after: str | None = None


def spelled_out(sources: Sources) -> list[Source]:
    return [source for source in sources.requests if isinstance(source, Source)]
