"""A request and its answer, as a loader hands them over for --save warc and --capture."""

from enum import StrEnum, auto

from msgspec import Struct, field

_REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class ExchangeKind(StrEnum):
    # The document of the page itself.
    PAGE = auto()
    FRAME = auto()
    DATA = auto()
    # A script, a style sheet, an image or the like.
    FILE = auto()


class HttpExchange(Struct, frozen=True, kw_only=True):
    """It may hold secrets, which the crawl masks before it writes anything."""

    # Without a login or a fragment.
    url: str
    kind: ExchangeKind
    # When the request was made, in seconds since 1970.
    time: float
    method: str = "GET"
    # With lower-case names.
    request_headers: dict[str, str] = field(default_factory=dict)
    request_body: bytes = b""
    # None if there was no answer.
    status: int | None = None
    headers: tuple[tuple[str, str], ...] = ()
    # As the server sent it, but neither compressed nor in chunks. None if it is missing.
    body: bytes | None = None
    # Why the body is missing or not whole.
    problem: str | None = None
    # The URL by which it matches --capture: its own, or one that redirected to it.
    captured_as: str | None = None
    # False for what only --capture needs to know, such as a request that the page took back.
    is_for_archive: bool = True

    def header(self, lower_case_name: str) -> str:
        """Of the answer. Empty if there is none of that name."""
        return next((value for name, value in self.headers if name.lower() == lower_case_name), "")

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECT_STATUSES and bool(self.header("location"))

    @property
    def media_type(self) -> str:
        media_type, _, _parameters = self.header("content-type").partition(";")
        return media_type.strip().lower()
