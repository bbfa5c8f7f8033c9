"""The parts of a URL that `resolve` has made absolute."""

from urllib.parse import unquote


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
