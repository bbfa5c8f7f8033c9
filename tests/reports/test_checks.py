"""A check is one module, which needs no entry in any list."""

import json
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from reports.logs import facts

from render_crawler._analysis import checks
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._model.records import FACT_NAMES, Start

MANUAL = Path(__file__).parents[2] / "docs/findings.md"
RELEASED_KINDS = """broken_link js_only_page served_as_404 soft_404 robots_changed canonical_changed js_only_content
    hash_route blocked_resource js_error script_redirect orphan title_changed description_changed h1_changed
    link_removed redirect_chain duplicate""".split()

SHOUTING_CHECK = """
from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.requirements import fact_recorded
from render_crawler._analysis.results import Finding


def find(index):
    for page in index.ok_pages.values():
        if page.title.isupper():
            yield Finding(CHECK.kind, page.url, "all capitals")


CHECK = Check(
    kind="shouting",
    severity=Severity.HIGH,
    rank=150,
    label="Shouting titles",
    why="It is rude.",
    mend="Calm down.",
    find=find,
    needs=[fact_recorded("title")],
)
"""


@pytest.fixture
def add_check(tmp_path, monkeypatch):
    """Adds a module to the package of checks, for the length of a test."""
    monkeypatch.setattr(checks, "__path__", [*checks.__path__, str(tmp_path)])

    def add(source):
        (tmp_path / "dropped_in.py").write_text(source)
        all_checks.cache_clear()

    yield add
    sys.modules.pop(f"{checks.__name__}.dropped_in", None)
    all_checks.cache_clear()


@pytest.fixture
def loud_site(new_log):
    log = new_log().page("/", "/sale", "/dead", js_errors=["oops"])
    return log.page("/sale", served=facts(title="SALE")).error("/dead")


@pytest.mark.parametrize("check", all_checks().values(), ids=lambda check: check.kind)
def test_the_docs_describe_every_kind(check):
    heading = f"## {check.severity.title()}"
    _, _, rest = MANUAL.read_text(encoding="utf-8").partition(f"\n{heading}\n")
    table, _, _ = rest.partition("\n#")

    is_documented = f"| `{check.kind}` |" in table

    assert is_documented, f"Add a row for `{check.kind}` to the table under '{heading}' in docs/findings.md."


def test_the_released_kinds_keep_their_names_and_order():
    assert [kind for kind in all_checks() if kind in RELEASED_KINDS] == RELEASED_KINDS


def test_a_new_module_shows_in_every_format_at_its_rank(add_check, run, loud_site):
    add_check(SHOUTING_CHECK)

    findings = json.loads(run("compare", loud_site, "--json", "--junit", "out.xml").out)["findings"]

    assert [finding["kind"] for finding in findings] == ["broken_link", "shouting", "js_error"]
    assert ET.parse("out.xml").find(".//failure[@type='shouting']").get("message") == "all capitals"
    assert "Shouting titles (shouting)" in run("compare", loud_site).out
    assert "| high | **Shouting titles: 1** (`shouting`)" in run("compare", loud_site, "--markdown").out
    assert "How to fix it: Calm down." in run("compare", loud_site, "--kind", "shouting").out
    assert 'data-kind="shouting">Shouting titles' in run("report", loud_site, "-o", "-").out


def test_a_new_module_works_with_the_gate_and_a_baseline(add_check, run, loud_site):
    add_check(SHOUTING_CHECK)

    assert "Gate failed: 1 shouting." in run("compare", loud_site, "--fail-on", "shouting", code=3).err
    assert "Gate passed" in run("compare", loud_site, "--fail-on", "shouting", "--baseline", loud_site).err


def test_a_check_is_not_run_on_a_log_that_lacks_what_it_needs(add_check, run, loud_site):
    add_check(SHOUTING_CHECK)
    loud_site.records.insert(0, Start(facts=("words",)))

    assert loud_site.found("shouting") == {}
    assert "not judged, as an earlier release" in run("compare", loud_site, "--kind", "shouting").out
    assert "cannot judge shouting: an earlier release" in run("compare", loud_site, "--fail-on", "shouting", code=2).err
    assert "Not checked: shouting titles, " in run("report", loud_site, "-o", "-").out


def test_a_copied_module_must_get_a_kind_of_its_own(add_check):
    add_check(SHOUTING_CHECK.replace('"shouting"', '"orphan"'))

    with pytest.raises(ValueError, match="Two checks have the kind 'orphan'"):
        all_checks()


def test_what_checks_share_is_worked_out_once_for_each_index(loud_site):
    @once_per_index
    def derived(index):
        return object()

    index = CrawlIndex(loud_site.write())

    assert derived(index) is derived(index)
    assert derived(index) is not derived(CrawlIndex(loud_site.path))


def test_a_log_or_a_baseline_that_lacks_a_fact_is_said_to(run, loud_site):
    loud_site.records.insert(0, Start(facts=tuple(name for name in FACT_NAMES if name != "h1")))

    for flags in ((), ("--markdown",)):
        assert "the kinds of finding that it lacked are not checked" in run("compare", loud_site, *flags).out
    assert "old findings of newer kinds are listed as new" in run("compare", loud_site, "--baseline", loud_site).out
