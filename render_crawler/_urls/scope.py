"""Which URLs belong to the crawl."""

import ipaddress
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from render_crawler._urls.parts import folder_of, host_of, origin_of, path_of

if TYPE_CHECKING:
    from tldextract import ExtractResult


@cache
def _splitter() -> Callable[[str], "ExtractResult"]:
    # Imported late: most crawls never compare domains, and the import is a tenth of a second.
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


@lru_cache(maxsize=4096)
def registrable_domain(host: str) -> str:
    """Under an unknown suffix, the last two labels. An IP address or a single label is its own domain."""
    try:
        return str(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        parts = _splitter()(host)
    if parts.suffix:
        return f"{parts.domain}.{parts.suffix}".lstrip(".")
    return ".".join(host.rstrip(".").split(".")[-2:])


def same_domain(one: str, other: str) -> bool:
    hosts = host_of(one), host_of(other)
    return hosts[0] == hosts[1] or registrable_domain(hosts[0]) == registrable_domain(hosts[1])


def same_site(one: str, other: str) -> bool:
    """True if two URLs differ in origin by no more than http or https, and `www.`."""
    first, second = (origin_of(url).partition("://")[2].removeprefix("www.") for url in (one, other))
    return first == second


class Scope:
    """The start URLs, and what lies within reach of them."""

    def __init__(self, kind: str, seeds: Iterable[str]) -> None:
        self.kind = kind
        self.starts: set[str] = set()
        # Each start origin, with the folder of its first start URL.
        self.origins: dict[str, str] = {}
        self._folders: set[str] = set()
        self._names: set[str] = set()
        for seed in seeds:
            self._add(seed)
            self._folders.add(folder_of(seed))

    def holds(self, url: str) -> bool:
        if self.kind != "prefix":
            return self.kind == "any" or self._name(url) in self._names
        return url in self.starts or bool(self.folders_of(url))

    def folders_of(self, url: str) -> tuple[str, ...]:
        """The folders of a prefix scope that the URL is in. Other scopes have none."""
        origin, path = origin_of(url), path_of(url) if self.kind == "prefix" else ""
        above = (origin + path[: n + 1] for n, character in enumerate(path) if character == "/")
        return tuple(folder for folder in above if folder in self._folders)

    @property
    def size(self) -> int:
        """Grows whenever the scope does."""
        return len(self._names) + (len(self._folders) if self.kind == "prefix" else 0)

    def is_own(self, url: str) -> bool:
        return origin_of(url) in self.origins

    def follow_start(self, start: str, target: str) -> bool:
        """Take the scope along if a start URL redirects within its domain. True if that happened."""
        if start not in self.starts or target in self.starts or not same_domain(start, target):
            return False
        self._add(target)
        old_folder, path = path_of(folder_of(start)), path_of(target)
        if path == path_of(start) + "/":
            # `/docs` turns out to be the folder `/docs/`, not a file in `/`.
            self._folders.discard(folder_of(start))
            self._folders.add(folder_of(target))
            self.origins[origin_of(target)] = folder_of(target)
        else:
            self._folders.add(origin_of(target) + old_folder if path.startswith(old_folder) else folder_of(target))
        return True

    def _add(self, start: str) -> None:
        self.starts.add(start)
        self.origins.setdefault(origin_of(start), folder_of(start))
        self._names.add(self._name(start))

    def _name(self, url: str) -> str:
        if self.kind == "domain":
            return registrable_domain(host_of(url))
        return host_of(url) if self.kind == "host" else origin_of(url)
