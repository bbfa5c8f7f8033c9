"""What a check is. Each module in `checks/` defines one, or one for each member of a family."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.results import Finding

# Returns None if the log holds what a check needs. Otherwise it says what is lacking and what to do about it, as part
# of a sentence: "no sitemap was read; crawl with --sitemaps". Options come only after the last semicolon, because the
# HTML report shows what is before it to a client.
Requirement = Callable[[CrawlIndex], str | None]


class Severity(StrEnum):
    """The worst first."""

    HIGH = auto()
    MEDIUM = auto()
    LOW = auto()
    # Listed only when it is asked for.
    ADVICE = auto()


SEVERITY_ORDER: dict[str, int] = {severity: position for position, severity in enumerate(Severity)}


@dataclass(frozen=True, kw_only=True)
class Check:
    """One kind of finding: its name, its wording and how to find it."""

    # The name in --kind, --fail-on and JSON. It cannot change once it is released.
    kind: str
    # Of its findings, unless one names another.
    severity: Severity
    # The place among the kinds of the same severity, the lowest first. Leave gaps, so that a new kind fits in between.
    rank: int
    # A heading for all findings of the kind, in the plural.
    label: str
    why: str
    mend: str
    # How a finding's `sources` relate to its URL.
    source_words: str = "linked from"
    # Yields at most one finding for each URL, in any order.
    find: Callable[[CrawlIndex], Iterable[Finding]]
    # Without these, `find` is not called.
    needs: Sequence[Requirement] = ()
    # Without these, what `find` yields is still true, but yielding nothing does not show that the site is clean.
    needs_for_all_clear: Sequence[Requirement] = ()

    def can_run(self, index: CrawlIndex) -> bool:
        return all(requirement(index) is None for requirement in self.needs)

    def cannot_judge(self, index: CrawlIndex) -> str | None:
        """Why finding nothing of this kind would prove nothing, and what to do about it."""
        for requirement in (*self.needs, *self.needs_for_all_clear):
            if reason := requirement(index):
                return reason
        return None
