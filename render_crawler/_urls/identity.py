"""Which URLs are the same page."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from urllib.parse import unquote

from render_crawler._urls.parts import ROUTE_PREFIXES, anchor_of, parameter_name, split_login

DROPPED_PARAMETERS = ("utm_*", "gclid", "fbclid", "msclkid", "jsessionid", "phpsessid")

# As in `/cart;jsessionid=1F`.
_PATH_PARAMETER = re.compile(r";(?P<name>[^/;=]+)=[^/;]*")
_WRITTEN_LOGIN = re.compile(r"//[^/?]*@")
# These routes show the same as the address without them.
_HOME_ROUTES = ("/", "!", "!/")
_CACHED_PARAMETER_NAMES = 1024


class Identity:
    """Gives all spellings of a page's address the same form."""

    def __init__(self, drop: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        """`drop` and `keep` hold names of parameters, which may have wildcards."""
        self._given = (tuple(drop), tuple(keep))
        drop, keep = self._given
        self._drop = [*DROPPED_PARAMETERS, *(name.lower() for name in drop)]
        self._keep = [name.lower() for name in keep]
        self._is_dropped = lru_cache(maxsize=_CACHED_PARAMETER_NAMES)(self._should_drop)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process gets the same object with each page, so that the caches that are keyed by it work."""
        return _shared_identity, self._given

    def of(self, url: str) -> str:
        """`url` must come from `resolve`."""
        address, _, fragment = url.partition("#")
        # This runs for every link, and most have neither a login nor parameters.
        if "@" in address:
            address, _login = split_login(address)
        if "?" in address or ";" in address:
            address = self._without_dropped_parameters(address)
        if not fragment.startswith(ROUTE_PREFIXES):
            return address
        route, _, _place_in_route = fragment.partition("#")
        route = self._without_dropped_parameters(route)
        return address if route in _HOME_ROUTES else f"{address}#{route}"

    def as_route(self, url: str) -> str:
        """Like `of`, for a URL whose fragment is known to be a route, whatever it begins with."""
        anchor = anchor_of(url)
        return f"{self.of(url)}#{anchor}" if anchor else self.of(url)

    def as_written(self, href: str) -> str:
        """An address in any form, without the login and the dropped parameters, either of which may be a secret."""
        address, hash_mark, fragment = href.partition("#")
        if "@" in address:
            address = _WRITTEN_LOGIN.sub("//", address, count=1)
        if "?" in address or ";" in address:
            address = self._without_dropped_parameters(address)
        if fragment.startswith(ROUTE_PREFIXES):
            fragment = self._without_dropped_parameters(fragment)
        return address + hash_mark + fragment

    def _should_drop(self, name: str) -> bool:
        name = unquote(name).lower()
        return _matches_any(name, self._drop) and not _matches_any(name, self._keep)

    def _without_dropped_parameters(self, address: str) -> str:
        path, question_mark, query = address.partition("?")
        if ";" in path:
            path = _PATH_PARAMETER.sub(self._path_parameter_if_kept, path)
        kept = [parameter for parameter in query.split("&") if not self._is_dropped(parameter_name(parameter))]
        if not kept:
            return path
        return path + question_mark + "&".join(kept)

    def _path_parameter_if_kept(self, parameter: re.Match[str]) -> str:
        return "" if self._is_dropped(parameter["name"]) else parameter.group()


@cache
def _shared_identity(drop: tuple[str, ...], keep: tuple[str, ...]) -> Identity:
    return Identity(drop, keep)


def _matches_any(name: str, patterns: Iterable[str]) -> bool:
    # A name such as `filter[color]` does not match itself as a pattern.
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)
