"""The findings as JUnit XML: a suite for each kind, and a failed case for each finding."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check import Check
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.gate import Gate, GateResult
from render_crawler._output.escaping import one_line
from render_crawler._output.finding_wording import describe_finding
from render_crawler._urls.parts import host_of

_MOST_SOURCES = 20
# Judging takes no time worth reporting, but schemas require the attribute.
_NO_TIME = "0"
# Each attribute that holds a total, with the tag that it counts.
_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(analysis: Analysis, gate: Gate | None) -> str:
    """With a gate, only its kinds are listed, so that the file fails when the gate does."""
    root = Element("testsuites", name="render-crawl", time=_NO_TIME)
    kinds = gate.kinds if gate else [check.kind for check in analysis.checks]
    for kind in kinds:
        root.append(_suite(analysis, all_checks()[kind]))
    crawl_suite = _crawl_suite(analysis, gate)
    if len(crawl_suite):
        root.append(crawl_suite)
    timestamp = _time_of_last_page(analysis)
    for position, suite in enumerate(root):
        _add_required_parts(suite, position, timestamp, host_of(analysis.index.origin))
    for element in (root, *root):
        _add_totals(element)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _crawl_suite(analysis: Analysis, gate: Gate | None) -> Element:
    """Has a case for each way in which the crawl left pages unread."""
    suite = Element("testsuite", name="crawl")
    if gate and gate.result is GateResult.UNDECIDED:
        case = _add_case(suite, "the crawl is complete")
        SubElement(case, "error", type="incomplete", message=one_line(gate.verdict()))
    if traps_cut := analysis.coverage.traps_cut:
        case = _add_case(suite, "the pages in traps")
        SubElement(case, "skipped", message=one_line(traps_cut))
    return suite


def _suite(analysis: Analysis, check: Check) -> Element:
    suite = Element("testsuite", name=check.kind)
    findings = analysis.findings_by_kind.get(check.kind, [])
    for finding in findings:
        # The name leaves out the origin, so that CI can follow a case from one run's port to the next.
        case = _add_case(suite, analysis.index.portable_url(finding.url))
        failure = SubElement(case, "failure", type=check.kind, message=one_line(finding.detail))
        lines = (finding.url, describe_finding(finding, analysis, _MOST_SOURCES), check.why, check.mend)
        failure.text = "\n".join(one_line(line) for line in lines)
    if not findings:
        case = _add_case(suite, f"no {check.kind}")
        if reason := analysis.why_unjudged(check.kind):
            SubElement(case, "skipped", message=reason)
    return suite


def _add_case(suite: Element, name: str) -> Element:
    return SubElement(
        suite, "testcase", classname=f"render-crawl.{suite.get('name')}", name=one_line(name), time=_NO_TIME
    )


def _time_of_last_page(analysis: Analysis) -> str:
    """In UTC, but without saying so, since Ant's schema allows no zone."""
    return one_line(max(page.time for page in analysis.index.ok_pages.values()).removesuffix("Z"))


def _add_required_parts(suite: Element, position: int, timestamp: str, host: str) -> None:
    """The schemas of Ant, Jenkins and Surefire each want some of these."""
    suite.attrib.update(
        id=str(position), package="render-crawl", timestamp=timestamp, hostname=one_line(host), time=_NO_TIME
    )
    suite.insert(0, Element("properties"))
    SubElement(suite, "system-out")
    SubElement(suite, "system-err")


def _add_totals(element: Element) -> None:
    for attribute, tag in _TOTALS.items():
        count = len(element.findall(f".//{tag}"))
        element.set(attribute, str(count))
