"""The sentences about an analysis that the terminal, Markdown and HTML all show."""

from collections.abc import Iterator

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import is_served_empty
from render_crawler._analysis.notice import Notice
from render_crawler._analysis.page_counts import PageCounts
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.wording import counted, describe_blank_pages, listed
from render_crawler._model.bots import Bot
from render_crawler._output.bots.forbidden_urls import forbidden_url_notices
from render_crawler._output.folder_notices import routes_without_files_notice
from render_crawler._output.sitemap_notices import sitemap_notices

_REACH_LABELS = {
    ReachClass.STATIC: "Found without JavaScript",
    ReachClass.RENDER: "Found with JavaScript",
    ReachClass.INTERACTION: "Needs scrolling or clicking",
    ReachClass.UNLINKED: "No links lead there",
}


def reach_labels(analysis: Analysis) -> dict[ReachClass, str]:
    counts = analysis.counts
    if not counts.behind_forms:
        return _REACH_LABELS
    only_forms = counts.behind_forms == counts.by_reach[ReachClass.INTERACTION]
    return _REACH_LABELS | {ReachClass.INTERACTION: "Needs a form" if only_forms else "Needs scroll, click or form"}


def verdict(analysis: Analysis) -> str:
    counts = analysis.counts
    sentences = [_verdict_on_scripts(analysis)]
    if counts.left_blank:
        sentences.insert(0, describe_blank_pages(counts.left_blank))
    if counts.behind_forms:
        sentences.append(f"{counts.behind_forms:,} can be reached only by a form, which search engines do not send.")
    if counts.without_text:
        pages = counted(len(counts.without_text), "page")
        sentences.append(f"No main text was found on {pages}, even with JavaScript: {listed(counts.without_text, 3)}")
    return " ".join(sentences)


def _verdict_on_scripts(analysis: Analysis) -> str:
    counts = analysis.counts
    pages = counted(counts.total, "page")
    if not analysis.coverage.complete:
        pages += " crawled so far"
    if not analysis.index.ran_scripts:
        return f"{pages}, without running JavaScript: this crawl cannot say what depends on it."
    if counts.left_blank == counts.total:
        return "So this crawl cannot say what depends on JavaScript."
    if counts.hidden:
        not_found = f"{counts.hidden:,} of {pages} cannot be found"
        return f"Without JavaScript, {not_found}, and {counts.unreadable:,} cannot be read."
    if unlinked := counts.by_reach[ReachClass.UNLINKED] + counts.behind_forms:
        found = f"{counts.total - unlinked:,} of {pages} can be found (no links lead to the rest)"
    else:
        found = f"{'the' if counts.total == 1 else 'all'} {pages} can be found"
    return f"Without JavaScript, {found}, {_verdict_on_reading(counts, analysis.index.unrendered_count)}."


def _verdict_on_reading(counts: PageCounts, unrendered: int) -> str:
    if counts.unreadable:
        return f"but {counts.unreadable:,} cannot be read"
    if without_text := len(counts.without_text) + counts.left_blank:
        return "but there is no text to read" if without_text == counts.total else "but not all have text"
    if unrendered:
        return "and none is known to need JavaScript for its text"
    return "and it can be read" if counts.total == 1 else "and all can be read"


def link_summary(analysis: Analysis) -> str:
    links = analysis.links
    unverified = sum(page_links.unverified for page_links in analysis.index.links.values())
    if not analysis.index.ran_scripts:
        return f"Links: {links.both + unverified:,} served."
    counts = [
        f"{links.both:,} with and without JavaScript",
        f"{links.js_only:,} only with it",
        f"{links.static_only:,} only without it",
    ]
    if unverified:
        counts.append(f"{unverified:,} not verified")
    return f"Links: {', '.join(counts)}."


def caveats(analysis: Analysis) -> list[str]:
    return list(map(str, notices(analysis)))


def notices(analysis: Analysis) -> Iterator[Notice]:
    index = analysis.index
    coverage = analysis.coverage
    if not coverage.complete:
        yield Notice(coverage.provisional_notice)
    if notice := routes_without_files_notice(index):
        yield notice
    yield from forbidden_url_notices(index)
    yield from coverage.notices()
    yield from sitemap_notices(analysis)
    if bot := index.runs.bot:
        yield imitation_notice(bot, index)
    elif not index.ran_scripts:
        yield Notice("Only the served HTML was read.", "To compare, crawl again without --mode static.")
    if soft_404s := analysis.counts.soft_404s:
        yield soft_404_notice(soft_404s)
    if index.unrecorded_facts:
        yield Notice("An earlier release read these pages, so the kinds of finding that it lacked are not checked.")
    yield from map(Notice, baseline_caveats(analysis))


def baseline_caveats(analysis: Analysis) -> list[str]:
    baseline = analysis.baseline
    if baseline is None:
        return []
    sentences = []
    if baseline.seems_to_be_of_another_site(analysis.index):
        sentences.append(f"{baseline.log} has hardly a page in common with this crawl. Is it of the same site?")
    if baseline.is_from_earlier_release:
        sentences.append(f"An earlier release wrote {baseline.log}, so old findings of newer kinds are listed as new.")
    if not baseline.is_complete:
        sentences.append(f"{baseline.log} is incomplete, so old findings may be listed as new.")
    if analysis.index.ran_scripts and not baseline.ran_scripts:
        sentences.append(f"{baseline.log} was crawled without JavaScript, so old findings may be listed as new.")
    return sentences


def imitation_notice(bot: Bot, index: CrawlIndex) -> Notice:
    sentences = [f"The crawl was made as {bot.title}, and shows only what that bot gets."]
    if empty_count := sum(map(is_served_empty, index.ok_pages.values())):
        sentences.append(f"It was served {counted(empty_count, 'page')} with JavaScript but no text.")
    hint = "A crawl without --as also finds the pages that it never gets to, and covers the other bots."
    return Notice(" ".join(sentences), hint)


def soft_404_notice(count: int) -> Notice:
    return Notice(f"Not counted among the pages: {counted(count, 'soft 404')}.")


def findings_heading(analysis: Analysis) -> str:
    count = len(analysis.findings)
    noun = "new finding" if analysis.baseline else "finding"
    heading = counted(count, noun) if count else f"No {noun}s"
    cause_count = sum(len(heading.items) for heading in analysis.headings)
    if cause_count < count:
        heading += f" with {counted(cause_count, 'cause')}"
    if analysis.baseline:
        heading += f" ({analysis.known_finding_count:,} already in {analysis.baseline.log})"
    return heading
