"""The sentences about an analysis that the terminal, Markdown and HTML all show."""

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import counted, listed

_REACH_LABELS = {
    ReachClass.STATIC: "Served HTML is enough",
    ReachClass.RENDER: "Needs scripts",
    ReachClass.INTERACTION: "Needs scrolling or clicking",
    ReachClass.UNLINKED: "No links lead there",
}


def reach_labels(analysis: Analysis) -> dict[ReachClass, str]:
    if not analysis.form_count:
        return _REACH_LABELS
    only_forms = analysis.form_count == analysis.reach_counts[ReachClass.INTERACTION]
    return _REACH_LABELS | {ReachClass.INTERACTION: "Needs a form" if only_forms else "Needs scroll, click or form"}


def verdict(analysis: Analysis) -> str:
    sentence = _verdict_on_scripts(analysis)
    if analysis.form_count:
        return f"{sentence} {analysis.form_count:,} can be reached only by a form, which search engines do not send."
    return sentence


def _verdict_on_scripts(analysis: Analysis) -> str:
    total = len(analysis.index.ok_pages)
    pages = counted(total, "page")
    if not analysis.coverage.complete:
        pages += " read so far"
    if not analysis.index.ran_scripts:
        return f"{pages}, without running scripts: this crawl cannot say what JavaScript hides."
    if analysis.hidden_count:
        return f"{analysis.hidden_count:,} of {pages} can be reached only with JavaScript."
    if unlinked := analysis.reach_counts[ReachClass.UNLINKED] + analysis.form_count:
        return f"{total - unlinked:,} of {pages} can be reached without JavaScript; no links lead to the rest."
    determiner = "The" if total == 1 else "All"
    return f"{determiner} {pages} can be reached without JavaScript."


def link_summary(analysis: Analysis) -> str:
    links = analysis.links
    unverified = sum(page_links.unverified for page_links in analysis.index.links.values())
    if not analysis.index.ran_scripts:
        return f"Links: {links.both + unverified:,} served."
    counts = [
        f"{links.both:,} served and live",
        f"{links.js_only:,} only after scripts",
        f"{links.static_only:,} only as served",
    ]
    if unverified:
        counts.append(f"{unverified:,} not verified")
    return f"Links: {', '.join(counts)}."


def caveats(analysis: Analysis) -> list[str]:
    coverage = analysis.coverage
    baseline = analysis.baseline
    sentences = []
    if not coverage.complete:
        sentences.append(
            f"Provisional: the crawl is incomplete ({coverage.shortfall}). An unread page may hold a missing link."
        )
    sentences += coverage.caveats()
    if analysis.index.entry_points.listed_pages:
        sentences.append(
            "The crawl began at a sitemap, so each listed page counts as reached. "
            "To learn what links lead to, give the home page as a start URL too."
        )
    elif analysis.index.entry_points.home_pages:
        sentences.append("The crawl began at a sitemap, so chains of links are counted from the home page.")
    if not analysis.index.ran_scripts:
        sentences.append("To compare, crawl again without --mode static.")
    if facts := ", ".join(analysis.index.unrecorded_facts):
        sentences.append(f"An earlier release read these pages and did not record {facts}, so that is not checked.")
    if baseline and (facts := ", ".join(baseline.unrecorded_facts)):
        sentences.append(f"{baseline.log} does not record {facts}, so old findings about that are listed as new.")
    if baseline and baseline.is_partial:
        sentences.append(f"{baseline.log} is incomplete or ran no scripts, so old findings may be listed as new.")
    return sentences


def findings_heading(analysis: Analysis) -> str:
    count = len(analysis.findings)
    if analysis.baseline is None:
        return counted(count, "finding") if count else "No findings"
    new_findings = counted(count, "new finding") if count else "No new findings"
    return f"{new_findings} ({analysis.known_finding_count:,} already in {analysis.baseline.log})"


def describe_finding(finding: Finding, index: CrawlIndex, most_sources: int = 1) -> str:
    if not finding.sources:
        return finding.detail
    sources = [index.short_url(url) for url in finding.sources]
    return f"{finding.detail}; linked from {listed(sources, most_sources)}"
