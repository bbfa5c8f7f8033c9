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


class PagesByContent(Struct, frozen=True):
    """The rendered `ok` pages whose main text is in the served HTML, and the rest."""

    served: tuple[str, ...] = ()
    scripted: tuple[str, ...] = ()


class Finding(Struct, frozen=True, gc=False):
    """One problem with one URL.

    `sources` lead to that URL, for the kinds that are mended there. Findings with one `cause` go away together.
    """

    kind: str
    url: str
    detail: str
    sources: tuple[str, ...] = ()
    # A check may leave it empty for that of its kind.
    severity: str = ""
    cause: str | None = None


class Comparison(Struct, frozen=True):
    """A site with scripts against the same site without. It is provisional unless `complete`."""

    complete: bool
    reach: PagesByReach
    links: LinkCounts
    fixes: tuple[Fix, ...]
    findings: tuple[Finding, ...]
    content: PagesByContent = PagesByContent()
    # By kind: why it proves nothing that there is no such finding.
    not_checked: dict[str, str] = field(default_factory=dict)

    def __hash__(self) -> int:
        """Programs may rely on hashing one, and a dict cannot be hashed."""
        return hash((self.reach, self.findings))
