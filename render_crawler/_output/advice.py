"""The verdict and the advice in words. The terminal, Markdown and HTML lay out the same briefing."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.graph import HOP, NEED_MASK, STATIC
from render_crawler._analysis.reach import NEEDS_SCRIPTS
from render_crawler._analysis.results import Finding, Fix
from render_crawler._analysis.shells import ShellGroup, shell_groups
from render_crawler._analysis.wording import counted, listed

REACH_LABELS = {
    "static": "Served HTML is enough",
    "render": "Needs scripts",
    "interaction": "Needs scrolling or clicking",
    "unlinked": "No links lead there",
}


class Step(NamedTuple):
    """One thing to do. In `action`, each {} stands for one of `addresses`, which come from the site."""

    action: str
    addresses: tuple[str, ...]
    gain: str
    remark: str = ""


class Advice(NamedTuple):
    heading: str
    steps: list[Step]
    # What the steps leave unsaid.
    rest: str


class Briefing:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self._survey = analysis, analysis.survey
        self.counts = {name: len(nodes) for name, nodes in analysis.pages_by_reach.items()}
        self._hidden = sum(self.counts[name] for name in NEEDS_SCRIPTS)

    def verdict(self) -> str:
        total, unlinked = len(self._survey.ok), self.counts["unlinked"]
        pages = counted(total, "page") + ("" if self.analysis.coverage.complete else " read so far")
        if not self._survey.ran_scripts:
            return f"{pages}, without running scripts: this crawl cannot say what JavaScript hides."
        if self._hidden:
            return f"{self._hidden:,} of {pages} can be reached only with JavaScript."
        if unlinked:
            return f"{total - unlinked:,} of {pages} can be reached without JavaScript; no links lead to the rest."
        return f"{'The' if total == 1 else 'All'} {pages} can be reached without JavaScript."

    def link_summary(self) -> str:
        links = self.analysis.links
        unverified = sum(page.unverified for page in self._survey.links.values())
        if not self._survey.ran_scripts:
            return f"Links: {links.both + unverified:,} served."
        summary = f"Links: {links.both:,} served and live, {links.js_only:,} only after scripts, "
        return (
            summary
            + f"{links.static_only:,} only as served"
            + (f", {unverified:,} not verified." if unverified else ".")
        )

    def caveats(self) -> list[str]:
        coverage, baseline = self.analysis.coverage, self.analysis.baseline
        caveats = coverage.caveats()
        if not coverage.complete:
            caveats.insert(
                0,
                f"Provisional: the crawl is incomplete ({coverage.shortfall}). An unread page may hold a missing link.",
            )
        if not self._survey.ran_scripts:
            caveats.append("To compare, crawl again without --mode static.")
        if baseline and baseline.is_partial:
            caveats.append(f"{baseline.log} is incomplete or ran no scripts, so old findings may be listed as new.")
        return caveats

    def findings_heading(self) -> str:
        number, baseline = len(self.analysis.findings), self.analysis.baseline
        if baseline:
            new = counted(number, "new finding") if number else "No new findings"
            return f"{new} ({self.analysis.known_findings:,} already in {baseline.log})"
        return counted(number, "finding") if number else "No findings"

    def describe(self, finding: Finding, most_sources: int = 1) -> str:
        sources = listed([self._survey.short(url) for url in finding.sources], most_sources)
        return f"{finding.detail}; linked from {sources}" if sources else finding.detail

    def advice(self, most_steps: int) -> list[Advice]:
        """What to do first comes first."""
        survey = self._survey
        shells = {node for group in self._shells for node in group.nodes}
        # Prerendering a shell serves all its links at once.
        fixes = [fix for fix in self.analysis.fixes if fix.unlocks > 1 or survey.graph.nodes[fix.from_] not in shells]
        advice = [self._linking(fixes, most_steps), self._prerendering(most_steps)]
        hidden_shells = sum(survey.reach.class_of(node) in NEEDS_SCRIPTS for node in shells)
        routes = sum(map(survey.graph.is_route, survey.ok)) if survey.ran_scripts else 0
        opened_in_bulk = sum(fix.unlocks for fix in fixes if fix.unlocks > 1)
        if 2 * hidden_shells > self._hidden - routes and hidden_shells > opened_in_bulk:
            advice.reverse()
        if routes:
            step = Step("Switch the router from hash routes to paths", (), counted(routes, "page"))
            paths = Advice("Give each view a real address", [step], "No link can lead a crawler past a #.")
            advice.insert(0 if 2 * routes >= self._hidden else len(advice), paths)
        return [part for part in advice if part.steps]

    @cached_property
    def _shells(self) -> list[ShellGroup]:
        missing = {finding.url for finding in self.analysis.findings_by_kind.get("soft_404", ())}
        return shell_groups(self._survey, missing)

    def _prerendering(self, most_steps: int) -> Advice:
        shown, rest = self._shells[:most_steps], self._shells[most_steps:]
        steps = [Step("Prerender {}", (group.pattern,), counted(len(group.nodes), "page")) for group in shown]
        pages = counted(sum(len(group.nodes) for group in rest), "page")
        more = f"And {counted(len(rest), 'more route')} with {pages}." if rest else ""
        return Advice("Prerender these routes: they are served as empty shells", steps, more)

    def _linking(self, fixes: list[Fix], most_steps: int) -> Advice:
        shown, rest, graph = fixes[:most_steps], fixes[most_steps:], self._survey.graph
        links = graph.links_into({graph.nodes[fix.to] for fix in shown})
        lacking = Counter(
            graph.urls[target] for _, target, edge in links if edge & NEED_MASK != STATIC and not edge & HOP
        )
        pages = counted(sum(fix.unlocks for fix in rest), "page")
        more = f"And {counted(len(rest), 'more link')} for {pages}." if rest else ""
        return Advice("Serve these links", [self._step(fix, lacking[fix.to]) for fix in shown], more)

    def _step(self, fix: Fix, pages_lacking_it: int) -> Step:
        source = self._survey.page_at(fix.from_)
        moves = source is not None and source.redirect_to == fix.to
        action = "Make the redirect {} → {} an HTTP redirect" if moves else "Put the link {} → {} in the served HTML"
        addresses = self._survey.short(fix.from_), self._survey.short(fix.to)
        remark = f"scripts add it on {pages_lacking_it:,} pages" if pages_lacking_it > 1 else ""
        return Step(action, addresses, counted(fix.unlocks, "more page"), remark)
