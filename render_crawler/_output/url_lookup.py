"""Finds the URL that a user meant by the address that they typed."""

from difflib import get_close_matches
from heapq import nlargest
from itertools import pairwise

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.errors import InputError
from render_crawler._urls.parts import target_of
from render_crawler._urls.resolving import resolve

_MOST_MATCHES = 5
_LEAST_SIMILARITY = 0.7
_SHORTLIST_LENGTH = 200


def possible_urls(address: str, index: CrawlIndex) -> list[str]:
    """What the user may have meant, the likeliest first. Never empty."""
    address = address.strip()
    urls = []
    for spelling in _spellings(address, index.origin):
        if url := resolve(spelling, f"{index.origin}/"):
            urls += [index.identity.as_route(url), index.identity.of(url)]
    if not address or not urls:
        raise InputError(f"{address!r} is not an address. Give a URL, or a path such as /about.")
    return urls


def near_matches(url: str, known_urls: list[str]) -> list[str]:
    # Origins are left out, or every URL of the site would be near.
    wanted = target_of(url).lower()
    wanted_pairs = set(pairwise(wanted))

    def share_of_letter_pairs(other: str) -> float:
        pairs = set(pairwise(target_of(other).lower()))
        all_pairs = wanted_pairs | pairs
        return len(wanted_pairs & pairs) / len(all_pairs) if all_pairs else 0

    # difflib is too slow for all URLs of a large site, so a cheaper measure picks those worth weighing.
    shortlist: dict[str, list[str]] = {}
    for other in nlargest(_SHORTLIST_LENGTH, known_urls, key=share_of_letter_pairs):
        shortlist.setdefault(target_of(other).lower(), []).append(other)
    close_targets = get_close_matches(wanted, shortlist, _MOST_MATCHES, _LEAST_SIMILARITY)
    matches = [other for target in close_targets for other in shortlist[target]]
    return matches[:_MOST_MATCHES]


def _spellings(address: str, origin: str) -> list[str]:
    """An address such as "shop.test/a" may be a host without its scheme, or a path without its slash."""
    if "://" in address or address.startswith(("/", "#", "?")):
        return [address]
    own_scheme, _, own_host = origin.partition("://")
    as_host = [f"{scheme}://{address}" for scheme in (own_scheme, "https", "http")]
    first_segment, _, _ = address.partition("/")
    if first_segment == own_host:
        return [*as_host, address]
    return [address, *as_host]
