"""What `compare` returns. These types are public, and are `compare --json` field for field."""

from msgspec import Struct, field


class PagesByReach(Struct, frozen=True):
    """Every `ok` page, by the least that a visitor needs to get there from a start URL."""

    static: tuple[str, ...]
    render: tuple[str, ...]
    interaction: tuple[str, ...]
    unlinked: tuple[str, ...]


class LinkCounts(Struct, frozen=True):
    """Distinct pairs of an `ok` page and a target. A page whose scripts were not run adds to none."""

    both: int
    js_only: int
    static_only: int


class Fix(Struct, frozen=True, gc=False):
    """A script-only link, and how many more pages need no scripts once it and the fixes before it are served."""

    from_: str = field(name="from")
    to: str
    unlocks: int


class Finding(Struct, frozen=True, gc=False):
    """One problem with one URL. `sources` lead to that URL, for the kinds that are mended there."""

    kind: str
    url: str
    detail: str
    sources: tuple[str, ...] = ()


class Comparison(Struct, frozen=True):
    """A site with scripts against the same site without. It is provisional unless `complete`."""

    complete: bool
    reach: PagesByReach
    links: LinkCounts
    fixes: tuple[Fix, ...]
    findings: tuple[Finding, ...]
