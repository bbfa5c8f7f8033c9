"""A request of the crawl's own, as opposed to one that a page makes in the browser."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from multidict import CIMultiDictProxy

from render_crawler._http.cookies import CookieJar
from render_crawler._model.loading import Secrets

# Given the status and the headers: how many bytes of the body to read at most.
BodyLimit = Callable[[int, CIMultiDictProxy[str]], int]
# Given the headers and the first bytes of the body: whether to read on.
WantsRest = Callable[[CIMultiDictProxy[str], bytes], bool]
FIRST_BYTES = 8192


class Purpose(Enum):
    """Why a request is made. fetcher.py says which rules hold for each."""

    PAGE = auto()
    ROBOTS_TXT = auto()
    SITEMAP = auto()
    # For --check.
    LINK_CHECK = auto()
    # For --save warc: a file that a page names, and that no browser has loaded.
    ARCHIVED_FILE = auto()
    # For the MCP server's get_page: plain text or JSON, whose body a crawl does not read.
    TEXT_FILE = auto()
    # Asks for another of a host's pages, to tell a host that is down from pages that are broken.
    OUTAGE_CHECK = auto()
    # A page's own request that the browser cannot make, or that --previous repeats. Only our client sends it.
    PART_OF_PAGE = auto()
    # Learns whether the browser trusts a server. Only the browser sends it.
    BROWSER_TRIAL = auto()


def no_body(status: int, headers: CIMultiDictProxy[str]) -> int:
    return 0


def always(headers: CIMultiDictProxy[str], first_bytes: bytes) -> bool:
    return True


@dataclass(frozen=True)
class Request:
    url: str
    purpose: Purpose
    secrets: Secrets = field(default_factory=dict)
    body_limit: BodyLimit = no_body
    method: str = "GET"
    # With lower-case names. They come on top of the user agent, the cookies and the secrets.
    headers: Mapping[str, str] = field(default_factory=dict)
    # Where its cookies come from and go to, if not the fetcher's own jar.
    jar: CookieJar | None = None
    wants_rest: WantsRest = always
    body: bytes | None = None
