"""Picks, among a page's requests that a bot cannot make, those that may change what it sees.

A loss is certain only with evidence. Without any, the request is still named, and `bots` calls the page unknown.
"""

from collections.abc import Mapping, Sequence

from render_crawler._model.audit import UNREADABLE_ROBOTS_TXT, ForbiddenRequest
from render_crawler._model.loading import Dependency, DependencyKind
from render_crawler._urls.domains import same_site
from render_crawler._urls.parts import origin_of

_CODE = (DependencyKind.SCRIPT, DependencyKind.INLINE_SCRIPT)


def requests_that_matter(
    page_url: str, dependencies: Sequence[Dependency], lines: Mapping[str, str]
) -> list[ForbiddenRequest]:
    """`lines` has the `line` for each URL that the bot cannot request. The results name no bot yet."""
    forbidden = [each for each in dependencies if each.url in lines]
    if not forbidden:
        return []
    allowed = [each for each in dependencies if lines.get(each.url, UNREADABLE_ROBOTS_TXT) == UNREADABLE_ROBOTS_TXT]
    scripts = [each.url for each in forbidden if each.kind is DependencyKind.SCRIPT]
    if scripts and not any(each.kind in _CODE for each in allowed):
        return [ForbiddenRequest(url=scripts[0], line=lines[scripts[0]], stops_scripts=True)]

    # What an allowed answer holds too may well come from there.
    has_text_anyway = any(each.holds_text for each in allowed)
    links_anyway = {link for each in allowed for link in each.holds_links}
    return [
        ForbiddenRequest(
            url=each.url,
            line=lines[each.url],
            holds_text=each.holds_text and not has_text_anyway,
            holds_links=tuple(link for link in each.holds_links if link not in links_anyway),
        )
        for each in forbidden
        if each.holds_text or each.holds_links or _may_be_needed(each, page_url)
    ]


def _may_be_needed(dependency: Dependency, page_url: str) -> bool:
    """Maps, chats and live reloading are forbidden or out of reach on countless pages that do not need them."""
    if dependency.kind is DependencyKind.SOCKET:
        return False
    return not dependency.may_be_a_widget or same_site(origin_of(dependency.url), origin_of(page_url))
