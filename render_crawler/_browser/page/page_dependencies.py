"""What a page depends on, with what each answer holds of the text and the links that scripts added."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from render_crawler._browser.page.rendered import Rendered
from render_crawler._http.document import Document
from render_crawler._model.limits import SEARCHED_ANSWER_CHARACTERS
from render_crawler._model.loading import Dependency, DependencyKind, Snapshot
from render_crawler._model.records import Link
from render_crawler._policy.answer_contents import as_plain_text, holds_text, links_held

_MOST_INHERITED = 100
_ACTS_BY_ITSELF = re.compile(r"\bfetch\(|XMLHttpRequest|WebSocket|\blocation(\.href ?=|\.replace\(|\.assign\(| ?=)")


def dependencies_of(
    document: Document, rendered: Rendered, added_text: Sequence[str], links: Sequence[Link]
) -> tuple[Dependency, ...]:
    added_links = [link.url for link in links if not link.static]
    dependencies = [_with_contents(each, rendered, added_text, added_links) for each in rendered.dependencies]
    is_text_explained = not added_text or any(each.holds_text for each in dependencies)
    if is_text_explained:
        dependencies = [_as_possible_widget(each, rendered) for each in dependencies]
    # Searching the document is only worth it where that may decide something.
    if not rendered.may_lack_all_scripts or _has_inline_app(document, added_text, added_links):
        dependencies.append(Dependency("", DependencyKind.INLINE_SCRIPT))
    return tuple(dependencies)


def with_inherited_dependencies(routed: Snapshot, previous: Snapshot) -> Snapshot:
    """A page that is reached without a navigation may use what its app loaded before, and ask for none of it."""
    own = [each for each in routed.dependencies if each.kind is not DependencyKind.INLINE_SCRIPT]
    own_urls = {each.url for each in own}
    earlier = [each for each in previous.dependencies if each.url not in own_urls]
    earlier.sort(key=lambda dependency: dependency.kind is DependencyKind.DATA)
    inherited = [replace(each, holds_text=False, holds_links=()) for each in earlier[:_MOST_INHERITED]]
    return replace(routed, dependencies=(*inherited, *own))


def _with_contents(
    dependency: Dependency, rendered: Rendered, added_text: Sequence[str], added_links: Sequence[str]
) -> Dependency:
    if dependency.url not in rendered.answers or not (added_text or added_links):
        return dependency
    answer = as_plain_text(rendered.answers[dependency.url])
    return replace(dependency, holds_text=holds_text(answer, added_text), holds_links=links_held(answer, added_links))


def _as_possible_widget(dependency: Dependency, rendered: Rendered) -> Dependency:
    """For a page whose text is known to come from elsewhere."""
    is_unused = dependency.url in rendered.answers and not dependency.holds_text and not dependency.holds_links
    return replace(dependency, may_be_a_widget=True) if is_unused else dependency


def _has_inline_app(document: Document, added_text: Sequence[str], added_links: Sequence[str]) -> bool:
    source = as_plain_text(document.response.body[:SEARCHED_ANSWER_CHARACTERS].decode(errors="replace"))
    return bool(_ACTS_BY_ITSELF.search(source) or holds_text(source, added_text) or links_held(source, added_links))
