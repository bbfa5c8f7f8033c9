"""What `render-crawl prerender` prints at its end."""

from collections.abc import Iterator, Sequence

from render_crawler._analysis.wording import counted
from render_crawler._model.prerendering import Prerendered

_ROUTES_LISTED = 40


def summary_lines(result: Prerendered, out: str, *, lists_all: bool) -> Iterator[str]:
    yield from _what_was_written(result, out)
    in_sitemap = [route for route, is_made_up_for in result.unlinked.items() if is_made_up_for]
    lists = {
        "No file, because the address has a query or a hash": result.without_file_name,
        "No file, because the app answers as it does when there is no such page": result.not_found,
        "Written, but no main text was found there, even with JavaScript": result.without_text,
        "Written, though no link leads there without JavaScript": in_sitemap,
    }
    for heading, routes in lists.items():
        yield from _section(heading, routes, lists_all)
    yield from failure_lines(result, lists_all=lists_all)
    yield ""
    yield from result.notices
    pages = counted(result.all_pages, "page") + ("" if result.is_complete else " crawled so far")
    yield f"{result.needed_scripts:,} of {pages} needed JavaScript; now {result.still_need_scripts:,}."


def failure_lines(result: Prerendered, *, lists_all: bool) -> Iterator[str]:
    """All that makes the exit code 3."""
    failed = [f"{route}: {reason}" for route, reason in result.failed.items()]
    yield from _section("Left as the shell", failed, lists_all)
    unlinked = [route for route, is_made_up_for in result.unlinked.items() if not is_made_up_for]
    yield from _section("Written, but neither a link nor a sitemap leads there without JavaScript", unlinked, lists_all)
    if unlinked:
        yield "  Link to them from a written page, or list them in a sitemap, as --base-url does if the build has none."


def _what_was_written(result: Prerendered, out: str) -> Iterator[str]:
    things = [counted(result.page_count, "page")]
    if result.redirect_count:
        things.append(counted(result.redirect_count, "redirect"))
    *first, last = [*things, *result.other_files]
    written = f"{', '.join(first)} and {last}" if first else last
    yield f"Copied the build to {out}, and wrote {written}."
    if result.without_text:
        yield "Each page was loaded from there, and works as before with JavaScript. But not every page has text."
    elif result.page_count:
        yield "Each page was loaded from there: it is readable without JavaScript, and works as before with it."
    if result.restoring_count:
        yield (
            f"{counted(result.restoring_count, 'page')} got a small script that lets the app start cleanly in a "
            "browser. Bots still get the whole page, and you need not do anything."
        )


def _section(heading: str, lines: Sequence[str], lists_all: bool) -> Iterator[str]:
    if not lines:
        return
    yield ""
    yield f"{heading} ({len(lines):,})"
    shown = lines if lists_all else lines[:_ROUTES_LISTED]
    for line in shown:
        yield f"  {line}"
    if len(shown) < len(lines):
        yield f"  and {len(lines) - len(shown):,} more, which -v lists"
