"""Addresses as people type them: often without a scheme, and sometimes with a password."""

import re

from render_crawler._urls.addresses import is_loopback
from render_crawler._urls.parts import host_of, split_login
from render_crawler._urls.resolving import resolve

_SCHEME = re.compile(
    r"""
    mailto:                     # which would pass for the user name in `user:password@host`
    | [a-z][a-z0-9+.-]*+:
      (?! [^/]*@ )              # not `user:password@host`
      (?! \d+ ($|[/?\#]) )      # not `host:port`
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A name, an IPv4 address, or an IPv6 address in brackets.
_HOST = re.compile(r"[\w.-]+|\[.*\]")
_LOGIN = re.compile(r"(?<![^/])[^/]*@")

_WEB_SCHEME = re.compile(r"https?:/", re.IGNORECASE)
# Among other text, a word without a scheme is taken for an address only if it begins with one of these hosts.
_ADDRESS_WITHOUT_SCHEME = re.compile(
    r"""
    (
        ([\w-]++\.)+ [^\W\d_][\w-]*[^\W_]    # a name whose last label begins with a letter, unlike that of `1.5`
        | (\d{1,3}\.){3} \d{1,3}            # an IPv4 address
        | localhost
        | \[ [0-9a-f:]+ \]                  # an IPv6 address
    )
    (:\d+)?                                 # a port
    ([/?\#].*)?                             # a path, query or fragment
    """,
    re.IGNORECASE | re.VERBOSE,
)


def start_url(text: str) -> str:
    """The absolute URL. Without a scheme it is https, or http on loopback. Raises ValueError with the reason."""
    text = text.strip()
    scheme = _SCHEME.match(text)
    if scheme:
        if scheme.group().lower() not in ("http:", "https:"):
            raise ValueError("only http:// and https:// addresses can be crawled")
        return _valid_url(text)
    url = _valid_url(f"https://{text}")
    if is_loopback(_host(url)):
        return resolve(f"http://{text}") or url
    return url


def has_web_scheme(text: str) -> bool:
    return _WEB_SCHEME.match(text) is not None


def looks_like_url(text: str) -> bool:
    return has_web_scheme(text) or _ADDRESS_WITHOUT_SCHEME.fullmatch(text) is not None


def without_password(text: str) -> str:
    """For a message about text that may be no valid URL."""
    return _LOGIN.sub("", text)


def _valid_url(text: str) -> str:
    url = resolve(text)
    # The URL parser accepts names that no resolver would take.
    if url is None or not _HOST.fullmatch(_host(url)):
        raise ValueError("it is not a valid address; write it like https://example.com/")
    return url


def _host(url: str) -> str:
    without_login, _login = split_login(url)
    return host_of(without_login)
