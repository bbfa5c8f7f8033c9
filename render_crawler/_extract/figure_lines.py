"""The lines of a page that state a figure, whatever their markup.

Any one of them may be a counter. So they are no parts of the gist, and make a page new only if several have changed.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from render_crawler._extract.counters import ABOUT_THE_SERVER, with_neighbours
from render_crawler._extract.lasting_words import holds_token, names_a_date
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._model.gist import FEWEST_CHANGED_FIGURES

_MOST_LINES = 100
_LONGEST_LINE = 80
_MOST_CONTROLS = 2_000
_CONTROL_TAGS = ("a", "label", "button", "option")
_NUMBER = re.compile(r"\d+")
_DATE_TIMING_OR_COUNT = re.compile(
    r"""
      (?<![\d.,]) (?:19|2\d)\d\d (?!\d)                 # a year
    | \d \d? : \d\d : \d\d                              # a clock
    | \d{10}                                            # a timestamp
    | \d \ ? (?: [mnu\u00b5\u03bc]?s | sec\w{0,4} ) \b  # a timing
    | \b ago \b
    | \( \d{1,9} \)                                     # how many match a filter
    """,
    re.VERBOSE,
)
# A visitor counter has several lines that change together.
_RUNNING_TOTAL = re.compile(r"\b(?:today|yesterday|(?:this|last) (?:week|month|year)|hits|visits)\b", re.IGNORECASE)


def figure_lines(page: ParsedPage, lines: Sequence[str], own_words: frozenset[str]) -> set[str]:
    """`lines` are those of the content, in order. `own_words` are those of the page's address."""
    with_labels = list(islice(_short_lines_with_numbers(lines), _MOST_LINES))
    counters = with_neighbours([line for _label, line in with_labels], own_words)
    not_counters = [(label, line) for label, line in with_labels if line not in counters]
    stated = [(label, line) for label, line in not_counters if _is_figure(label, line, own_words)]
    if len(stated) < FEWEST_CHANGED_FIGURES:
        return set()

    # A number in a link or a choice, or right after one, counts pages or matches.
    controls = [element for tag in _CONTROL_TAGS for element in page.elements(tag)]
    control_texts = {page.text_of(element) for element in controls[:_MOST_CONTROLS]}
    return {line for label, line in stated if control_texts.isdisjoint((label or line, line))}


def _short_lines_with_numbers(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each comes after its label, which is the line before it."""
    label = ""
    for line in filter(None, map(str.strip, lines)):
        if len(line) <= _LONGEST_LINE and _NUMBER.search(line):
            yield label, line
        label = line


def _is_figure(label: str, line: str, own_words: frozenset[str]) -> bool:
    with_label = f"{label[-_LONGEST_LINE:]} {line}"
    return not (
        own_words.issuperset(_NUMBER.findall(line))
        or _DATE_TIMING_OR_COUNT.search(line)
        or ABOUT_THE_SERVER.search(with_label)
        or _RUNNING_TOTAL.search(with_label)
        or names_a_date(line)
        or holds_token(line)
    )
