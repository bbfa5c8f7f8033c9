"""Every kind of finding, the most severe first."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, NamedTuple

from render_crawler._model.errors import InputError


class Kind(NamedTuple):
    severity: Literal["high", "medium", "low"]
    label: str
    why: str
    mend: str
    needs_rendering: bool = True


KINDS = {
    "broken_link": Kind(
        "high",
        "Broken links",
        "Visitors and crawlers that follow the link get an error.",
        "Correct or remove the link, or redirect the old address.",
        needs_rendering=False,
    ),
    "js_only_page": Kind(
        "high",
        "Pages found only with JavaScript",
        "A crawler that runs no scripts finds no way to the page. Even those that do seldom scroll or click.",
        "Put an ordinary <a href> to it in the served HTML of a page that is already reachable. "
        "A hash route needs a path of its own first.",
    ),
    "served_as_404": Kind(
        "high",
        "Real pages served with status 404",
        "The page looks fine in a browser, but search engines go by the status and drop it.",
        "Prerender the route, or have the host answer it with status 200.",
    ),
    "soft_404": Kind(
        "high",
        "Missing pages that report success",
        "The address shows what a made-up address shows, without an error status, so link checkers miss it.",
        "Correct or remove the links to it, and answer unknown addresses with status 404.",
    ),
    "robots_changed": Kind(
        "high",
        "Robots rules changed by scripts",
        "Crawlers get opposite orders, and one that is served noindex may never run the script that lifts it.",
        "Serve the final robots rules, and leave them alone in scripts.",
    ),
    "canonical_changed": Kind(
        "high",
        "Canonical URLs changed by scripts",
        "Crawlers disagree on which address to index, and may pick the wrong one.",
        "Serve the final canonical link, and leave it alone in scripts.",
    ),
    "js_only_content": Kind(
        "medium",
        "Text written by scripts",
        "Much of the page's text is missing for crawlers and previews that run no scripts.",
        "Render the page on the server, or prerender it in the build.",
    ),
    "hash_route": Kind(
        "medium",
        "Hash routes",
        "Search engines ignore what follows the #, so all such views count as one page.",
        "Give the view a real path, with the router's history mode.",
    ),
    "blocked_resource": Kind(
        "medium",
        "Resources that robots.txt forbids",
        "A search engine renders the page without them, and may see it broken or empty.",
        "Allow the scripts, styles and API calls that the page needs in robots.txt.",
    ),
    "js_error": Kind(
        "medium",
        "Script errors",
        "An uncaught error can stop a page before its text and links are in place.",
        "Open the page with the browser's console showing, and mend the error.",
    ),
    "script_redirect": Kind(
        "medium",
        "Redirects by script",
        "A crawler that runs no scripts stays on the old address and never sees the new one.",
        "Redirect with status 301 or 308, or link straight to the destination.",
    ),
    "orphan": Kind(
        "medium",
        "Orphan pages",
        "Only the sitemap leads there, so visitors miss the page and search engines give it little weight.",
        "Link to it from a related page, or take it out of the sitemap.",
        needs_rendering=False,
    ),
    "title_changed": Kind(
        "medium",
        "Titles changed by scripts",
        "Link previews and crawlers that run no scripts show the served title.",
        "Serve the final title.",
    ),
    "description_changed": Kind(
        "low",
        "Descriptions changed by scripts",
        "Link previews and crawlers that run no scripts show the served description.",
        "Serve the final meta description.",
    ),
    "h1_changed": Kind(
        "low",
        "Main headings changed by scripts",
        "Without scripts the page seems to be about something else, or about nothing.",
        "Serve the final <h1>.",
    ),
    "link_removed": Kind(
        "low",
        "Links removed by scripts",
        "Crawlers follow links that visitors never see, so the two get different sites.",
        "Keep the link in the live page, or stop serving it.",
    ),
    "redirect_chain": Kind(
        "low",
        "Redirect chains",
        "Each hop costs a round trip, and crawlers give up on long chains.",
        "Link to the last address, and redirect there in one step.",
        needs_rendering=False,
    ),
    "duplicate": Kind(
        "low",
        "Duplicate pages",
        "The copies compete in search results and share out the links that one page could have.",
        "Redirect the copy, or give it a canonical link to the original.",
        needs_rendering=False,
    ),
}


def parse_kinds(values: Iterable[str], flag: str) -> list[str]:
    """The kinds that comma-separated option values name."""
    names: list[str] = []
    for value in values:
        # An empty value is refused, or an unset variable would switch a gate off.
        names += [name.strip() for name in value.split(",") if name.strip()] or [""]
    for name in names:
        if name not in KINDS:
            guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, KINDS, 1))
            raise InputError(f"{flag} has no kind {name!r}.{guess} The kinds are {', '.join(KINDS)}.")
    return [kind for kind in KINDS if kind in names]
