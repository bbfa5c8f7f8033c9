"""What is wrong with a written page, beside the same page in the build. Each answer is the rest of a sentence."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from render_crawler._analysis.wording import clipped, counted, listed
from render_crawler._extract.text_changes import missing_text
from render_crawler._extract.volatile_text import without_volatile_parameters
from render_crawler._extract.words import word_count
from render_crawler._model.loading import Snapshot
from render_crawler._model.prerendering import AppView, PageCopy
from render_crawler._model.records import Page, moved_to

_NUMBER = re.compile(r"\d+")
_SAMPLE_LENGTH = 60
_LINKS_NAMED = 3
# What a page that starts from the very shell may vary by, as with a slide show. Any other must not vary at all.
_SHARE_THAT_MAY_VARY = 0.05
# Our own address is taken out of the text.
_WORDS_THAT_MAY_BE_UNSERVED = 8


class Load(NamedTuple):
    page: Page | Snapshot
    # None if it needed no tab.
    view: AppView | None

    @property
    def copy(self) -> PageCopy | None:
        return self.view.copy if self.view else None


def fault_without_scripts(copy: PageCopy | None, after: Snapshot) -> str | None:
    """`after` is held against what it shows with scripts, apart from what `copy` has left out on purpose."""
    if after.live is None or after.served is None:
        return None
    unserved = after.audit.words_added - (len(copy.left_out_text.split()) if copy else 0)
    all_words = after.live.main_words or 0
    if unserved > max(_WORDS_THAT_MAY_BE_UNSERVED, _SHARE_THAT_MAY_VARY * all_words) or 0 < all_words <= unserved:
        return f"without JavaScript it lacks {counted(unserved, 'word')}{_such_as(after.audit.text_added)}"
    for name in ("title", "description"):
        if getattr(after.live, name) and not getattr(after.served, name):
            return f"without JavaScript it has no {name}"
    return None


def fault_with_scripts(before: Load, after: Load, *, starts_from_shell: bool) -> str | None:
    if (target := _target_of(after.page)) != _target_of(before.page):
        return f"it now leads to {target}" if target else "it no longer sends visitors on"
    if before.view is None or after.view is None:
        return None
    known_errors = set(map(_without_numbers, (*before.page.js_errors, *before.view.console_errors)))
    for error in (*after.page.js_errors, *after.view.console_errors):
        if _without_numbers(error) not in known_errors:
            return f"it has a new script error: {error}"
    if not after.page.settled:
        return f"it does not finish: {after.page.detail or 'it was still waiting when --timeout ended'}"
    if new_failures := after.page.audit.failed_requests.keys() - before.page.audit.failed_requests.keys():
        url = min(new_failures)
        return f"its request for {url} now fails: {after.page.audit.failed_requests[url]}"
    fault = (
        _fault_in_text(before.view, after.view, may_vary=starts_from_shell)
        or _fault_in_links(before.view, after.view)
        or _fault_in_title(before.page, after.page)
        or _surplus(before.view.tag_counts, after.view.tag_counts)
        or _fault_in_linked_styles(before.view, after.view)
    )
    # From the shell, any further difference is the app's own.
    if fault or starts_from_shell:
        return fault
    surplus = _surplus(before.view.element_counts, after.view.element_counts)
    return surplus or _fault_in_starting(before.view, after.view)


def fault_in_styles(before: AppView, after: AppView, common_styles: Container[str]) -> str | None:
    """When its route is left, an app removes only the copy of a style sheet that it has added itself."""
    doubled = Counter(after.style_counts) - Counter(before.style_counts)
    if any(style in before.style_counts and style not in common_styles for style in doubled):
        return "a style sheet of this route would stay for the next"
    return None


def fault_in_navigating(left: AppView, target: AppView, lines_after: list[str]) -> str | None:
    """`lines_after` is the text after a click on a link from one page to the other."""
    own_lines = lines_only_on(left, target)
    if 2 * len(own_lines.intersection(lines_after)) > len(own_lines):
        return "its text stays when a link is clicked"
    return None


def lines_only_on(view: AppView, other: AppView) -> set[str]:
    return set(view.main_lines).difference(other.all_lines)


def _fault_in_text(before: AppView, after: AppView, *, may_vary: bool) -> str | None:
    allowed_words = _SHARE_THAT_MAY_VARY * word_count(" ".join(before.main_lines)) if may_vary else 0
    counts_before = Counter(map(_without_numbers, before.all_lines))
    surplus = Counter(map(_without_numbers, after.all_lines)) - counts_before
    doubled = {line: count for line, count in surplus.items() if line in counts_before}
    if sum(count * word_count(line) for line, count in doubled.items()) > allowed_words:
        return f"it shows text twice{_such_as(line for line in after.all_lines if _without_numbers(line) in doubled)}"
    for one, other, verb in ((before, after, "loses"), (after, before, "gains")):
        missing = missing_text(
            list(map(_without_numbers, one.main_lines)), list(map(_without_numbers, other.all_lines))
        )
        if missing.words > allowed_words:
            lines = (line for line in one.main_lines if _without_numbers(line) in missing.by_line)
            return f"with JavaScript it {verb} {counted(missing.words, 'word')}{_such_as(lines)}"
    return None


def _fault_in_links(before: AppView, after: AppView) -> str | None:
    links_before = set(map(without_volatile_parameters, before.link_urls))
    links_after = set(map(without_volatile_parameters, after.link_urls))
    for links, verb in ((links_before - links_after, "loses"), (links_after - links_before, "gains")):
        if links:
            return f"with JavaScript it {verb} {counted(len(links), 'link')}: {listed(sorted(links), _LINKS_NAMED)}"
    return None


def _fault_in_title(before: Page | Snapshot, after: Page | Snapshot) -> str | None:
    title_before, title_after = ((page.live.title or "") if page.live else "" for page in (before, after))
    if _without_numbers(title_before) != _without_numbers(title_after):
        return f'with JavaScript its title becomes "{title_after}"'
    return None


def _surplus(before: Mapping[str, int], after: Mapping[str, int]) -> str | None:
    if surplus := Counter(after) - Counter(before):
        kind = min(surplus)
        return f"with JavaScript it has {after[kind]} of {kind}, where the build has {before.get(kind, 0)}"
    return None


def _fault_in_linked_styles(before: AppView, after: AppView) -> str | None:
    urls_after = set(map(_without_numbers, after.style_sheet_urls))
    for url in before.style_sheet_urls:
        if _without_numbers(url) not in urls_after:
            return f"its style sheet {url} no longer applies"
    return None


def _fault_in_starting(before: AppView, after: AppView) -> str | None:
    """Code that finds its own marks in the page may take itself to have run."""
    if lost_listeners := Counter(before.listener_counts) - Counter(after.listener_counts):
        return f"fewer things listen for {min(lost_listeners)} events"
    scripts_after = set(map(_without_numbers, after.script_urls))
    for url in before.script_urls:
        if _without_numbers(url) not in scripts_after:
            return f"it no longer loads {url}"
    return None


def _target_of(page: Page | Snapshot) -> str | None:
    target = moved_to(page)
    return target and without_volatile_parameters(target)


def _without_numbers(text: str) -> str:
    """A clock, a counter or a line number may differ between two loads."""
    return _NUMBER.sub("0", text)


def _such_as(lines: Iterable[str]) -> str:
    longest = max(lines, key=len, default=None)
    return f', such as "{clipped(longest, _SAMPLE_LENGTH)}"' if longest else ""
