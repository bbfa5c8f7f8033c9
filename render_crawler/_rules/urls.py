"""Which URLs are the same page, and the parts of a URL in that form."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import quote, unquote

from ada_url import join_url

DROPPED_PARAMETERS = ("utm_*", "gclid", "fbclid", "msclkid", "jsessionid", "phpsessid")

_BLANKS = "".join(map(chr, range(0x21)))
_ASCII = "".join(map(chr, range(0x80)))
_PATH_PARAMETER = re.compile(r";([^/;=]+)=[^/;]*")


def resolve(href: str, base: str = "about:blank", encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL that a browser makes of `href` on a page in that encoding, or None."""
    if not href.isascii() and not encoding.startswith("utf"):
        href = _with_encoded_query(href.strip(_BLANKS), encoding)
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def _with_encoded_query(href: str, encoding: str) -> str:
    def encoded(character: str) -> str:
        try:
            return quote(character.encode(encoding), safe=_ASCII)
        except UnicodeEncodeError:
            return f"%26%23{ord(character)}%3B"

    rest, hash_mark, fragment = href.partition("#")
    path, question_mark, query = rest.partition("?")
    return f"{path}{question_mark}{''.join(map(encoded, query))}{hash_mark}{fragment}"


class Identity:
    """Folds the spellings of a page's address into one."""

    def __init__(self, drop: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        self._drop = (*DROPPED_PARAMETERS, *(name.lower() for name in drop))
        self._keep = tuple(name.lower() for name in keep)
        self._drops = lru_cache(maxsize=1024)(self._judge_parameter)

    def of(self, url: str) -> str:
        """`url` must come from `resolve`."""
        address, _, fragment = url.partition("#")
        if "@" in address:
            address = split_login(address)[0]
        if "?" in address or ";" in address:
            address = self._without_dropped(address)
        if not fragment.startswith(("/", "!")):
            return address
        route = self._without_dropped(fragment.partition("#")[0])
        return address if route in ("/", "!", "!/") else f"{address}#{route}"

    def _judge_parameter(self, name: str) -> bool:
        name = unquote(name).lower()
        dropped, kept = (any(name == p or fnmatchcase(name, p) for p in names) for names in (self._drop, self._keep))
        return dropped and not kept

    def _without_dropped(self, address: str) -> str:
        path, question_mark, query = address.partition("?")
        if ";" in path:
            path = _PATH_PARAMETER.sub(lambda found: "" if self._drops(found[1]) else found[0], path)
        kept = [pair for pair in query.split("&") if not self._drops(pair.partition("=")[0])]
        return f"{path}{question_mark}{'&'.join(kept)}" if kept else path


def split_login(url: str) -> tuple[str, str | None]:
    """The URL without its `user:password@`, and that part decoded."""
    scheme, _, rest = url.partition("://")
    authority, slash, tail = rest.partition("/")
    login, _, host = authority.rpartition("@")
    return f"{scheme}://{host}{slash}{tail}", unquote(login) or None


def origin_of(url: str) -> str:
    end = url.find("/", 8)
    return url if end < 0 else url[:end]


def host_of(url: str) -> str:
    """Without the port; an IPv6 address keeps its brackets."""
    authority = origin_of(url).partition("://")[2]
    return authority if authority.endswith("]") else authority.rpartition(":")[0] or authority


def target_of(url: str) -> str:
    """Path, query and route: everything after the origin."""
    return url[len(origin_of(url)) :]


def path_of(url: str) -> str:
    return target_of(url).partition("#")[0].partition("?")[0]


def folder_of(url: str) -> str:
    path = path_of(url)
    return origin_of(url) + path[: path.rfind("/") + 1]


def without_route(url: str) -> str:
    return url.partition("#")[0]


def is_hash_route(url: str) -> bool:
    return "#" in url


def route_pattern(url: str) -> str:
    """A name for the kind of page that a URL probably shows, such as `/product/*` or `/search?page&q`."""
    address, hash_mark, route = target_of(url).partition("#")
    path, _, query = (route or address).partition("?")
    lead, *segments = path.split("/")
    # The first segment names a section only if something follows it; a language prefix does not count.
    literal = min(len(segments) - 1, 2 if segments and re.fullmatch(r"[a-z]{2}(-[A-Za-z]{2})?", segments[0]) else 1)
    shape = [s if not s or (n < literal and not re.search(r"\d{2}|^\d", s)) else "*" for n, s in enumerate(segments)]
    names = "&".join(sorted({pair.partition("=")[0] for pair in query.split("&")}))
    return (address + hash_mark if route else "") + "/".join([lead, *shape]) + (f"?{names}" if names else "")
