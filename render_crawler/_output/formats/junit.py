"""The findings as JUnit XML: a suite for each kind, and a failed case for each finding."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from render_crawler._analysis.checks.kinds import KINDS
from render_crawler._analysis.gate import UNDECIDED, Gate
from render_crawler._output.advice import Briefing
from render_crawler._output.escaping import one_line

_MOST_SOURCES = 20
_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(briefing: Briefing, gate: Gate | None) -> str:
    """With a gate, only its kinds are listed, so that the file fails when the gate does."""
    root = Element("testsuites", name="render-crawl")
    root.extend(_suite(briefing, kind) for kind in (gate.kinds if gate else KINDS))
    if gate and gate.exit_code == UNDECIDED:
        case = _case(SubElement(root, "testsuite", name="crawl"), "the crawl is complete")
        SubElement(case, "error", message=one_line(gate.verdict()))
    for group in (root, *root):
        group.attrib.update({total: str(len(group.findall(f".//{tag}"))) for total, tag in _TOTALS.items()})
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(briefing: Briefing, name: str) -> Element:
    analysis, kind, suite = briefing.analysis, KINDS[name], Element("testsuite", name=name)
    for finding in analysis.findings_by_kind.get(name, ()):
        # The name leaves out the origin, so that CI can follow a case from one run's port to the next.
        case = _case(suite, analysis.survey.portable(finding.url))
        failure = SubElement(case, "failure", type=name, message=one_line(finding.detail))
        lines = (finding.url, briefing.describe(finding, _MOST_SOURCES), kind.why, kind.mend)
        failure.text = "\n".join(map(one_line, lines))
    if len(suite) == 0:
        case = _case(suite, f"no {name}")
        if doubt := analysis.coverage.cannot_judge(name):
            SubElement(case, "skipped", message=doubt)
    return suite


def _case(suite: Element, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"render-crawl.{suite.get('name')}", name=one_line(name))
