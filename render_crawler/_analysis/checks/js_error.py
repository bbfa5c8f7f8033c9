"""Pages whose scripts failed while they loaded."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import missing
from render_crawler._analysis.derived.error_messages import MISSING_SCRIPT, new_errors
from render_crawler._analysis.requirements import every_page_rendered, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import counted, listed
from render_crawler._model.records import Page
from render_crawler._urls.domains import same_domain
from render_crawler._urls.parts import origin_of, path_of

# All that a browser tells of an error in a script from another origin.
_MUTED_ERROR = "Script error."
_MUTED_ERROR_HINT = "in a script from another origin, whose details only the browser's console shows"


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in index.ok_pages.values():
        if not page.js_errors or _lacked_a_withheld_script(page, index):
            continue
        # Against a baseline, the finding is about what is new.
        reported = new_errors(page, index) or page.js_errors
        own_errors = [error for error in reported if not _is_a_third_party_missing(error, page)]
        errors = [*own_errors, *(error for error in reported if error not in own_errors)]
        detail = listed([_with_source(error, page, index) for error in errors], separator="; ")
        if known_count := len(page.js_errors) - len(reported):
            detail += f"; besides {counted(known_count, 'error')} that the baseline has too"
        yield Finding(
            CHECK.kind,
            page.url,
            detail,
            severity=Severity.MEDIUM if own_errors else Severity.LOW,
            cause=_cause_of(errors[0], page, index),
        )


def _lacked_a_withheld_script(page: Page, index: CrawlIndex) -> bool:
    """Any of its errors may then be our doing."""
    scripts = filter(None, map(MISSING_SCRIPT.match, page.js_errors))
    return any(index.runs.was_withheld(script["url"]) for script in scripts)


def _every_script_was_served(index: CrawlIndex) -> str | None:
    if any(_lacked_a_withheld_script(page, index) for page in index.ok_pages.values()):
        return "a script in the folder is a hidden file or a link that leads out of it; crawl a copy made with cp -rL"
    return None


def _is_a_third_party_missing(error: str, page: Page) -> bool:
    script = MISSING_SCRIPT.match(error)
    return script is not None and not same_domain(script["url"], page.url)


def _with_source(error: str, page: Page, index: CrawlIndex) -> str:
    if source := page.audit.error_sources.get(error):
        return f"{error} (at {index.short_url(source)})"
    return f"{error} ({_MUTED_ERROR_HINT})" if error == _MUTED_ERROR else error


def _cause_of(error: str, page: Page, index: CrawlIndex) -> str:
    script = MISSING_SCRIPT.match(error)
    if script and script["is_gone"]:
        return missing(script["url"], index)
    file, *_line_and_column = page.audit.error_sources.get(error, "").rsplit(":", 2)
    # A template puts the same inline script into many pages, each time at another place.
    is_inline = origin_of(file) == origin_of(page.url) and path_of(file) == path_of(page.url)
    return error if is_inline else _with_source(error, page, index)


CHECK = Check(
    kind="js_error",
    severity=Severity.MEDIUM,
    rank=400,
    label="JavaScript errors",
    why="An error can stop a page before its text and links are in place.",
    mend="Fix the error at the file and line that are named.",
    find=find,
    needs=[scripts_ran],
    needs_for_all_clear=[every_page_rendered, _every_script_was_served],
)
