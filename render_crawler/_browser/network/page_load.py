"""What the parts of a tab know about the page that it is showing."""

from dataclasses import dataclass

from render_crawler._browser.ordering.response_order import ResponseOrder
from render_crawler._http.document import Document
from render_crawler._model.loading import Job


@dataclass
class PageLoad:
    """One page's time in a tab."""

    job: Job
    # The job's URL, or a variant of it to which the page has reloaded itself.
    url: str
    # The answer to the tab's navigation. None once the tab has been given it, and after an in-app navigation.
    undelivered_document: Document | None
    # True if the tab has just shown the same page.
    is_reload: bool = False
    # True once --click has begun to work the page's controls.
    clicking: bool = False
    # How many of the page's requests --read-only has refused.
    refused_writes: int = 0
    # Where the page tried to go, if the page script could not stop it first.
    attempted_navigation: str | None = None
    # Set while the page is loaded for a copy that must be the same each time.
    response_order: ResponseOrder | None = None
