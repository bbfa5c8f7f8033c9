"""The links that the live page's forms stand for."""

from functools import partial

from render_crawler._browser.page.live_link import LiveLink
from render_crawler._browser.page.script_calls import ScriptCalls
from render_crawler._browser.page.unreadable import UnreadablePageError
from render_crawler._extract.forms import Form, form_links
from render_crawler._model.loading import Failure
from render_crawler._urls.identity import Identity
from render_crawler._workers.pool import WorkerPool


class LiveForms:
    """Serves one page."""

    def __init__(self, script: ScriptCalls, page_url: str, identity: Identity, workers: WorkerPool) -> None:
        self._script = script
        self._page_url = page_url
        self._identity = identity
        self._workers = workers
        self._seen: set[tuple[str, ...]] = set()

    async def new_links(self) -> list[LiveLink]:
        """Those of the forms that have appeared since the last call."""
        forms = await self._script.call(list[Form], "describeForms")
        new_forms = [form for form in forms if _apart_from_choices(form) not in self._seen]
        self._seen.update(map(_apart_from_choices, forms))
        if not new_forms:
            return []
        # Each of a form's addresses holds all of its fields, so the work grows with choices times fields.
        links = await self._workers.run(partial(form_links, new_forms, self._page_url, self._identity, rendered=True))
        if isinstance(links, Failure):
            raise UnreadablePageError(links)
        return [LiveLink(link.url, link.text, link.via, rel=None) for link in links.values()]


def _apart_from_choices(form: Form) -> tuple[str, ...]:
    """--click goes through a form's options and checkboxes, which does not make it another form."""
    return form.action, *(f"{control.name}={control.value}" for control in form.controls)
