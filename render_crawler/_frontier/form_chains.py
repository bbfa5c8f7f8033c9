"""Ends a chain of forms that would go on for ever, as one with a new token or counter on each page of results does."""

from collections.abc import Iterator

from render_crawler._frontier.entry import Entry
from render_crawler._model.enums import Via
from render_crawler._urls.parts import origin_of, path_of

# Enough for the steps of a wizard.
FORMS_IN_A_CHAIN = 5


def endless_forms(candidate: Entry) -> str | None:
    """Why a form's address looks endless, or None."""
    if candidate.via != Via.FORM or candidate.parent is None:
        return None
    earlier = [step for step in _chain_to(candidate.parent) if step.via == Via.FORM]
    if len(earlier) >= FORMS_IN_A_CHAIN:
        return f"forms: {FORMS_IN_A_CHAIN} were sent on the way here"
    # Only on its own page of results can we tell which of a form's choices have been made already.
    is_sent_again = any(_action_of(step) == _action_of(candidate) for step in earlier)
    if is_sent_again and candidate.parent.via != Via.FORM:
        return "forms: the same one was sent on the way here"
    return None


def _chain_to(entry: Entry) -> Iterator[Entry]:
    """From the entry back to a start URL. A page that is loaded again can come to be its own ancestor."""
    seen: set[Entry] = set()
    step: Entry | None = entry
    while step is not None and step not in seen:
        seen.add(step)
        yield step
        step = step.parent


def _action_of(entry: Entry) -> str:
    return origin_of(entry.url) + path_of(entry.url)
