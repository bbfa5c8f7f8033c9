"""Where URLs have redirected."""

from render_crawler._model.records import Page, Record


class RedirectHistory:
    """Keeps a redirect even after its URL has been loaded again and gave a page, which is how a cookie gate shows."""

    def __init__(self) -> None:
        self._targets: dict[str, str] = {}
        # By target, as a set that keeps its order.
        self._sources: dict[str, dict[str, None]] = {}

    def apply(self, record: Record) -> None:
        if isinstance(record, Page) and record.redirect_to:
            self._targets[record.url] = record.redirect_to
            self._sources.setdefault(record.redirect_to, {})[record.url] = None

    def last_target(self, url: str) -> str | None:
        return self._targets.get(url)

    def sources(self, target: str) -> list[str]:
        """Every URL that has ever redirected there."""
        return list(self._sources.get(target, ()))
