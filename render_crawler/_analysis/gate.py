"""Whether a crawl passes `--fail-on`."""

from collections.abc import Sequence
from enum import IntEnum

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.page_counts import soft_404_remark
from render_crawler._analysis.wording import counted, listed
from render_crawler._model.errors import InputError

_MOST_EXAMPLES = 3
_PAGE_LOST = "page_lost"


class GateResult(IntEnum):
    """Each value is the command's exit code."""

    PASSED = 0
    # Nothing was found, but the crawl is incomplete.
    UNDECIDED = 1
    FAILED = 3


class Gate:
    """Raises InputError for a kind that the log cannot judge, since that must never look like a pass."""

    def __init__(self, analysis: Analysis, kinds: Sequence[str], allow_incomplete: bool) -> None:
        for kind in kinds:
            if reason := analysis.why_unjudged(kind):
                raise InputError(f"{analysis.index.log} cannot judge {kind}: {reason}, or drop it from --fail-on.")
        self.kinds = kinds
        self._analysis = analysis
        self._failures = {kind: found for kind, found in analysis.findings_by_kind.items() if kind in kinds}
        if self._failures:
            self.result = GateResult.FAILED
        elif analysis.coverage.complete or allow_incomplete:
            self.result = GateResult.PASSED
        else:
            self.result = GateResult.UNDECIDED

    def verdict(self) -> str:
        sentences = (self._result_in_words(), self._lost_pages(), self._analysis.coverage.traps_cut)
        return " ".join(filter(None, sentences))

    def _lost_pages(self) -> str | None:
        """A site that has collapsed has few findings of any other kind."""
        lost = self._analysis.findings_by_kind.get(_PAGE_LOST)
        if not lost or _PAGE_LOST in self.kinds:
            return None
        return f"Note: {counted(len(lost), 'page')} of the baseline went missing; add {_PAGE_LOST} to fail on that."

    def _result_in_words(self) -> str:
        coverage = self._analysis.coverage
        new = "new " if self._analysis.baseline else ""
        nothing_found = f"no {new}findings of {', '.join(self.kinds)}"
        provisional = f"the crawl is incomplete ({coverage.shortfall}), so the result is provisional"
        if self.result is GateResult.UNDECIDED:
            return f"Gate not passed: {nothing_found}, but {provisional}. Finish the crawl, or pass --allow-incomplete."
        if self.result is GateResult.FAILED:
            counts = ", ".join(
                f"{len(findings):,} {new}{kind}{soft_404_remark(findings, self._analysis.index)}"
                for kind, findings in self._failures.items()
            )
            verdict = f"Gate failed: {counts}"
        else:
            verdict = f"Gate passed: {nothing_found}"
        return f"{verdict}." if coverage.complete else f"{verdict}; {provisional}."

    def examples(self) -> list[str]:
        """A line for each kind that fails the gate."""
        lines = []
        for kind, findings in self._failures.items():
            urls = [self._analysis.index.short_url(finding.url) for finding in findings]
            lines.append(f"  {kind}: {listed(urls, _MOST_EXAMPLES)}")
        return lines
