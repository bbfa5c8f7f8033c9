"""Puts the report together. All but the two long tables is plain HTML, so it shows in a mail preview too."""

import base64
import hashlib

from render_crawler._analysis.checks.kinds import KINDS
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.version import __version__
from render_crawler._output.advice import REACH_LABELS, Advice, Briefing
from render_crawler._output.escaping import as_json
from render_crawler._output.html.charts import depth_chart, percent, site_picture
from render_crawler._output.html.parts import Html, asset, joined, part
from render_crawler._output.html.sections import sections_of
from render_crawler._output.html.table_data import TableData

SIGNATURE = b'<meta name="generator" content="render-crawl'
_MOST_STEPS = 6


def report_html(briefing: Briefing) -> str:
    analysis, survey = briefing.analysis, briefing.analysis.survey
    sections, script = sections_of(survey), asset("tables.js")
    tables = TableData(briefing, sections)
    advice = briefing.advice(_MOST_STEPS)
    return part(
        "report",
        version=__version__,
        style=asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Without a "<", nothing in the data can end its script element.
        data=Html(as_json(tables.content).replace("<", "\\u003c")),
        site=survey.origin.partition("://")[2],
        start_url=survey.start_url,
        home_title=_home_title(survey),
        date=max(page.time for page in survey.ok.values())[:10],
        verdict=briefing.verdict(),
        caveats=_notes(briefing.caveats()),
        reach_bar=_reach_bar(briefing),
        reach_figures=_reach_figures(briefing),
        link_summary=briefing.link_summary(),
        advice=part("fixes", lists=joined(map(_advice, advice))) if advice else "",
        picture=site_picture(survey, sections),
        depths=depth_chart(survey),
        findings_heading=briefing.findings_heading(),
        kinds=joined(_kind(name, len(findings)) for name, findings in analysis.findings_by_kind.items()),
        unjudged=_notes(_unjudged(briefing)),
        findings_hidden="" if analysis.findings else "hidden",
        findings_cut=_notes(tables.findings_cut),
        pages_cut=_notes(tables.pages_cut),
    )


def _home_title(survey: CrawlIndex) -> str:
    nearest = (survey.ok[node] for node in survey.reach.by_any_means.order if node in survey.ok)
    return next((page.title for page in nearest), None) or survey.origin


def _notes(notes: list[str]) -> Html:
    return joined(part("note", text=note) for note in notes)


def _reach_bar(briefing: Briefing) -> Html:
    total = sum(briefing.counts.values())
    return joined(part("bar", reach=name, width=percent(n, total)) for name, n in briefing.counts.items() if n)


def _reach_figures(briefing: Briefing) -> Html:
    # A class is shown at zero only if the crawl looked for it.
    looked_for = ("static", "render") if briefing.analysis.survey.ran_scripts else ("static",)
    return joined(
        part("figure", reach=name, number=number, label=REACH_LABELS[name])
        for name, number in briefing.counts.items()
        if number or name in looked_for
    )


def _advice(advice: Advice) -> Html:
    steps = (
        part(
            "step",
            action=Html(step.action.format(*(part("address", text=address) for address in step.addresses))),
            remark=step.remark,
            gain=step.gain,
        )
        for step in advice.steps
    )
    return part("advice", heading=advice.heading, steps=joined(steps), rest=advice.rest)


def _kind(name: str, number: int) -> Html:
    return part("kind", name=name, number=number, **KINDS[name]._asdict())


def _unjudged(briefing: Briefing) -> list[str]:
    analysis = briefing.analysis
    by_reason: dict[str, list[str]] = {}
    for name, kind in KINDS.items():
        if name not in analysis.findings_by_kind and (reason := analysis.coverage.cannot_judge(name)):
            by_reason.setdefault(reason, []).append(kind.label.lower())
    return [f"Not checked: {', '.join(labels)} ({reason})." for reason, labels in by_reason.items()]
