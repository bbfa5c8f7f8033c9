"""Splits a `srcset` attribute into its candidates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# An address may hold commas, so only one that ends it, or that follows its descriptor, begins the next candidate.
_CANDIDATE = re.compile(r"(?P<address>[^\s,]\S*)(?:(?<=,)|(?P<descriptor>[^,]*))", re.ASCII)


class Candidate(NamedTuple):
    address: str
    # Such as "2x" or "640w". It may be empty.
    descriptor: str


def srcset_candidates(srcset: str) -> Iterator[Candidate]:
    for match in _CANDIDATE.finditer(srcset):
        yield Candidate(match["address"].rstrip(","), (match["descriptor"] or "").strip())
