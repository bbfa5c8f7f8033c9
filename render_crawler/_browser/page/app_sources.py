"""The sources of a page that is reached by in-app navigation, which include what its app loaded before."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from render_crawler._model.loading import Snapshot
from render_crawler._model.sources import Source, SourceKind, Sources, spelled_out
from render_crawler._urls.patterns import names_page

# With more, the page would seldom be unchanged, and its record would be long.
_MOST_INHERITED = 100


class _Earlier(NamedTuple):
    source: Source
    # Set for data that names the page for which it was requested.
    about: str | None


class AppSources(NamedTuple):
    """All that an app has loaded since its full load. None once any of it cannot be asked for again."""

    by_digest: dict[str, _Earlier] | None

    @classmethod
    def of_full_load(cls, url: str, snapshot: Snapshot) -> Self:
        return cls({}).with_page(url, snapshot)

    def with_page(self, url: str, snapshot: Snapshot) -> Self:
        if self.by_digest is None or snapshot.sources is None:
            return type(self)(None)
        loaded = {source.digest: _Earlier(source, _about(source, url)) for source in spelled_out(snapshot.sources)}
        return type(self)(loaded | self.by_digest)

    def without_data(self) -> Self:
        """A rewritten document may get its window's earlier scripts without a request, but asks for its data."""
        if self.by_digest is None:
            return self
        return type(self)({key: seen for key, seen in self.by_digest.items() if seen.source.kind != SourceKind.DATA})

    def for_routed_page(self, url: str, snapshot: Snapshot) -> Sources | None:
        """An app keeps its code and may keep its data, so the page can show either without a request.

        Only data about another page is left out, if this page requested its own and has no link to the other.
        """
        if self.by_digest is None or snapshot.sources is None:
            return None
        own = {source.digest: source for source in spelled_out(snapshot.sources)}
        has_own_data = any(_about(source, url) for source in own.values())
        shown_pages = {url, *(link.url for link in snapshot.links)}
        inherited = {
            digest: source
            for digest, (source, about) in self.by_digest.items()
            if about is None or about in shown_pages or not has_own_data
        }
        if len(inherited) > _MOST_INHERITED:
            return None
        return replace(snapshot.sources, requests=tuple((inherited | own).values()), by_route=True)


def _about(source: Source, page_url: str) -> str | None:
    return page_url if source.kind == SourceKind.DATA and names_page(source.target, page_url) else None
