"""The parts of a URL that `resolve` has made absolute.

Such a URL has one known form, so it is cut as text. These functions run for every link, and a parser is much slower.
"""

from collections.abc import Sequence
from urllib.parse import unquote

# A fragment that begins so is a hash route: a page of its own, not a place in one.
ROUTE_PREFIXES = ("/", "!")
# What follows it in a fragment names some text to scroll to, and scripts never see it.
_TEXT_DIRECTIVE = ":~:"
# The first slash from here on begins the path. With `http://`, this is inside the host.
_AFTER_SCHEME = len("https://")
# DNS allows no more in a name, but a link may have any number.
_MOST_LABELS = 127


def split_login(url: str) -> tuple[str, str | None]:
    """The URL without its `user:password@`, and that part decoded."""
    scheme, _, rest = url.partition("://")
    authority, slash, tail = rest.partition("/")
    login, _, host = authority.rpartition("@")
    return f"{scheme}://{host}{slash}{tail}", unquote(login) or None


def is_http(address: str) -> bool:
    return address.startswith(("http://", "https://"))


def scheme_of(url: str) -> str:
    scheme, _, _rest = url.partition(":")
    return scheme


def origin_of(url: str) -> str:
    path_start = url.find("/", _AFTER_SCHEME)
    return url if path_start < 0 else url[:path_start]


def host_of(url: str) -> str:
    """Without the port; an IPv6 address keeps its brackets."""
    _scheme, _, authority = origin_of(url).partition("://")
    if authority.endswith("]"):
        return authority
    host, _, _port = authority.rpartition(":")
    return host or authority


def domains_of(host: str) -> list[str]:
    """The host and each domain above it: `www.example.com`, `example.com` and `com`."""
    labels = host.rsplit(".", _MOST_LABELS)
    return [".".join(labels[first:]) for first in range(len(labels))]


def target_of(url: str) -> str:
    """Path, query and route: everything after the origin."""
    return url[len(origin_of(url)) :]


def path_of(url: str) -> str:
    path_and_query, _, _route = target_of(url).partition("#")
    path, _, _query = path_and_query.partition("?")
    return path


def folder_of(url: str) -> str:
    """The URL up to the last slash of its path."""
    folder, slash, _name = path_of(url).rpartition("/")
    return origin_of(url) + folder + slash


def folder_that_holds(urls: Sequence[str]) -> str:
    """The deepest one. The URLs must share an origin."""
    root = f"{origin_of(urls[0])}/"
    folder = folder_of(urls[0])
    for url in urls:
        while folder != root and not url.startswith(folder):
            folder = folder_of(folder.removesuffix("/"))
    return folder


def parameter_name(parameter: str) -> str:
    """Of one `name=value` in a query."""
    name, _, _value = parameter.partition("=")
    return name


def without_route(url: str) -> str:
    address, _, _route = url.partition("#")
    return address


def anchor_of(url: str) -> str:
    """The fragment, if it is one that `Identity` drops. Otherwise empty."""
    _address, _, fragment = url.partition("#")
    anchor, _, _text = fragment.partition(_TEXT_DIRECTIVE)
    return "" if anchor.startswith(ROUTE_PREFIXES) else anchor


def is_hash_route(url: str) -> bool:
    return "#" in url


def is_bare_route(url: str) -> bool:
    """True for a route such as `#Alpha`, which looks like an anchor. Only trying it on its page tells the two apart."""
    _address, hash_mark, route = url.partition("#")
    return bool(hash_mark) and not route.startswith(ROUTE_PREFIXES)
