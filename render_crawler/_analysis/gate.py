"""Whether a crawl passes `--fail-on`."""

from collections.abc import Sequence

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.wording import listed
from render_crawler._model.errors import InputError

PASSED, UNDECIDED, FAILED = 0, 1, 3
_MOST_EXAMPLES = 3


class Gate:
    """Raises InputError for a kind that the log cannot judge, since that must never look like a pass."""

    def __init__(self, analysis: Analysis, kinds: Sequence[str], allow_incomplete: bool) -> None:
        self._analysis, self.kinds = analysis, kinds
        found = analysis.findings_by_kind
        self._matches = {kind: found[kind] for kind in kinds if kind in found}
        for kind in kinds:
            if kind not in found and (reason := analysis.coverage.cannot_judge(kind)):
                raise InputError(f"{analysis.survey.log} cannot judge {kind}: {reason}, or drop it from --fail-on.")
        trusted = analysis.coverage.complete or allow_incomplete
        self.exit_code = FAILED if self._matches else PASSED if trusted else UNDECIDED

    def verdict(self) -> str:
        coverage, new = self._analysis.coverage, "new " if self._analysis.baseline else ""
        nothing = f"no {new}findings of {', '.join(self.kinds)}"
        provisional = f"the crawl is incomplete ({coverage.shortfall}), so the result is provisional"
        if self.exit_code == UNDECIDED:
            return f"Gate not passed: {nothing}, but {provisional}. Finish the crawl, or pass --allow-incomplete."
        counts = ", ".join(f"{len(findings):,} {new}{kind}" for kind, findings in self._matches.items())
        verdict = f"Gate failed: {counts}" if counts else f"Gate passed: {nothing}"
        return f"{verdict}." if coverage.complete else f"{verdict}; {provisional}."

    def evidence(self) -> list[str]:
        short = self._analysis.survey.short
        return [
            f"  {kind}: {listed([short(finding.url) for finding in findings], _MOST_EXAMPLES)}"
            for kind, findings in self._matches.items()
        ]
