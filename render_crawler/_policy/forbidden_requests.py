"""Picks, among a page's requests that a bot cannot make, those that may cost it text or links."""

from collections.abc import Mapping, Sequence

from render_crawler._model.audit import ForbiddenRequest
from render_crawler._model.loading import Dependency, DependencyKind
from render_crawler._urls.domains import same_site
from render_crawler._urls.parts import origin_of


def requests_that_matter(
    page_url: str, dependencies: Sequence[Dependency], lines: Mapping[str, str]
) -> list[ForbiddenRequest]:
    """`lines` has the robots.txt line for each URL that the bot cannot request. The results name no bot yet."""
    forbidden = [dependency for dependency in dependencies if dependency.url in lines]
    if not forbidden:
        return []
    scripts = [dependency.url for dependency in dependencies if dependency.kind is DependencyKind.SCRIPT]
    app_scripts = [url for url in scripts if _is_of_the_site(url, page_url)] or scripts
    if app_scripts and all(url in lines for url in app_scripts):
        return [ForbiddenRequest(url=app_scripts[0], line=lines[app_scripts[0]], stops_scripts=True)]

    has_other_data = any(each.kind is DependencyKind.DATA and each.url not in lines for each in dependencies)
    return [
        ForbiddenRequest(url=each.url, line=lines[each.url], holds_text=each.holds_text, holds_links=each.holds_links)
        for each in forbidden
        if each.holds_text or each.holds_links or _may_be_needed(each, page_url, has_other_data=has_other_data)
    ]


def _may_be_needed(dependency: Dependency, page_url: str, *, has_other_data: bool) -> bool:
    """Maps, chats and live reloading are forbidden or out of reach on countless pages that do not need them."""
    if dependency.kind is DependencyKind.SOCKET:
        return False
    is_only_data = dependency.kind is DependencyKind.DATA and not has_other_data
    return is_only_data or _is_of_the_site(dependency.url, page_url)


def _is_of_the_site(url: str, page_url: str) -> bool:
    return same_site(origin_of(url), origin_of(page_url))
