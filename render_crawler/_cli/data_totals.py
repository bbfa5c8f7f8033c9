"""Sums up, for the closing summary, where Markdown and data are not what the user asked for."""

from collections import defaultdict
from collections.abc import Iterator

from render_crawler._analysis.wording import counted
from render_crawler._model.enums import Outcome
from render_crawler._model.options import Options
from render_crawler._model.records import Page
from render_crawler._policy.content_gaps import content_gap_of

_SHOWN_LENGTH = 200


class DataTotals:
    def __init__(self) -> None:
        # By the result's name, and then by URL.
        self._errors: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._names_with_a_match: set[str] = set()
        # By URL.
        self._gaps: dict[str, str] = {}

    def count(self, page: Page) -> None:
        """A URL's last record stands."""
        self._gaps.pop(page.url, None)
        for errors in self._errors.values():
            errors.pop(page.url, None)
        if page.outcome != Outcome.OK:
            return
        for name, message in page.data_errors.items():
            self._errors[name][page.url] = message[:_SHOWN_LENGTH]
        self._names_with_a_match.update(name for name, value in page.data.items() if value)
        if gap := content_gap_of(page):
            self._gaps[page.url] = gap

    def lines(self, options: Options) -> Iterator[str]:
        field_names = [field.name for field in options.fields]
        for name, errors in self._errors.items():
            if errors:
                flag = "--extract" if name in field_names else "--eval"
                yield f"{flag} {name} failed on {counted(len(errors), 'page')}. {_example(errors)}"
        for name in field_names:
            if name not in self._names_with_a_match and not self._errors.get(name):
                yield f"--extract {name} matched nothing on any page."
        if self._gaps:
            pages = counted(len(self._gaps), "page")
            yield f"The content of {pages} may not be what you asked for. {_example(self._gaps)}"


def _example(messages: dict[str, str]) -> str:
    url = min(messages)
    return f"One is {url[:_SHOWN_LENGTH]} ({' '.join(messages[url].split())})"
