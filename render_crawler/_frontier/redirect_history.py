"""Where URLs have redirected."""

from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.records import Page, Record


class RedirectHistory:
    """Keeps a redirect even after its URL has been loaded again and gave a page, which is how a cookie gate shows."""

    def __init__(self) -> None:
        self._targets: dict[str, str] = {}
        # By target, as a set that keeps its order.
        self._sources: dict[str, dict[str, None]] = {}
        # By each of its hops: the last loop that it was part of, whatever the hops have answered since.
        self._loops: dict[str, list[str]] = {}

    def apply(self, record: Record) -> None:
        if isinstance(record, Page) and record.redirect_to:
            self._targets[record.url] = record.redirect_to
            self._sources.setdefault(record.redirect_to, {})[record.url] = None
            loop = self._closed_loop(record.url, record.redirect_to)
            for hop in loop:
                self._loops[hop] = loop

    def loop_at(self, target: str, source: str) -> list[str]:
        """The loop that a redirect from `source` to `target` would close, or else one that `target` was once in."""
        return self._closed_loop(source, target) or self._loops.get(target, [])

    def sources(self, target: str) -> list[str]:
        """Every URL that has ever redirected there."""
        return list(self._sources.get(target, ()))

    def _closed_loop(self, source: str, target: str) -> list[str]:
        """The hops from `target` to `source`, both included, or none if the redirects do not lead there."""
        hops = [target]
        while hops[-1] != source:
            if hops[-1] not in self._targets or len(hops) > REDIRECT_HOPS:
                return []
            hops.append(self._targets[hops[-1]])
        return hops
