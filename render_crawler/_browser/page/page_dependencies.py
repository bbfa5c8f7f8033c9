"""What a page depends on, with what each answer holds of the text and the links that scripts added."""

from collections.abc import Sequence

from msgspec.structs import replace

from render_crawler._browser.page.rendered import Rendered
from render_crawler._model.loading import Dependency, DependencyKind, Snapshot
from render_crawler._model.records import Link
from render_crawler._policy.answer_contents import as_plain_text, holds_text, links_held

_MOST_INHERITED = 100


def dependencies_of(rendered: Rendered, added_text: Sequence[str], links: Sequence[Link]) -> tuple[Dependency, ...]:
    # A page that did without a request does not need it, unless robots.txt is why.
    counted = {*rendered.needed_requests, *rendered.forbidden_requests}
    added_links = [link.url for link in links if not link.static] if rendered.answers else []
    dependencies = []
    for dependency in rendered.dependencies:
        if dependency.url in rendered.answers and (added_text or added_links):
            answer = as_plain_text(rendered.answers[dependency.url])
            held_links = links_held(answer, added_links)
            dependencies.append(replace(dependency, holds_text=holds_text(answer, added_text), holds_links=held_links))
        elif dependency.url in counted:
            dependencies.append(dependency)
    return tuple(dependencies)


def with_inherited_dependencies(routed: Snapshot, previous: Snapshot) -> Snapshot:
    """A page that is reached without a navigation may use what its app loaded before, and ask for none of it."""
    own_urls = {dependency.url for dependency in routed.dependencies}
    earlier = [each for each in previous.dependencies if each.url not in own_urls]
    earlier.sort(key=lambda dependency: dependency.kind is not DependencyKind.SCRIPT)
    inherited = [Dependency(each.url, each.kind) for each in earlier[:_MOST_INHERITED]]
    return replace(routed, dependencies=(*inherited, *routed.dependencies))
