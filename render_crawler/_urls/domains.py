"""Which hosts belong together."""

import ipaddress
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from render_crawler._urls.parts import host_of, origin_of

if TYPE_CHECKING:
    from tldextract import ExtractResult


@lru_cache(maxsize=4096)
def registrable_domain(host: str) -> str:
    """Under an unknown suffix, the last two labels. An IP address or a single label is its own domain."""
    try:
        return str(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        parts = _public_suffix_splitter()(host)
    if parts.suffix:
        return f"{parts.domain}.{parts.suffix}".lstrip(".")
    labels = host.rstrip(".").split(".")
    return ".".join(labels[-2:])


def is_reserved(host: str) -> bool:
    """RFC 2606 keeps these names out of the public DNS."""
    return host.endswith((".invalid", ".test", ".example"))


def same_domain(url: str, other_url: str) -> bool:
    host = host_of(url)
    other_host = host_of(other_url)
    return host == other_host or registrable_domain(host) == registrable_domain(other_host)


def same_site(url: str, other_url: str) -> bool:
    """True if two URLs differ in origin by no more than http or https, and `www.`."""
    return _without_scheme_and_www(url) == _without_scheme_and_www(other_url)


def _without_scheme_and_www(url: str) -> str:
    _, _, host_and_port = origin_of(url).partition("://")
    return host_and_port.removeprefix("www.")


@cache
def _public_suffix_splitter() -> Callable[[str], "ExtractResult"]:
    # Imported late: most crawls never compare domains, and the import takes a tenth of a second.
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
