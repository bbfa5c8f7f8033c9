"""Explains a crawl that got no page at all."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._model.bots import BOT_REFUSAL_STATUSES, Bot
from render_crawler._model.enums import Outcome, SkipReason, UrlState
from render_crawler._model.records import Page
from render_crawler._urls.parts import origin_of

NO_PAGE = "No start URL gave a page: "
_SIGN_IN = "Sign in with user:password@ in the URL, -H or --storage-state."
_CHECK_THE_SITE = "Check the address and that the site is up."
# A cause that names one of these is that of a site which is up.
_REMEDIES_IN_A_CAUSE = ("--insecure", "--mode render")
_REMEDY_BY_STATUS: dict[int | None, str] = {
    401: _SIGN_IN,
    403: f"The site may refuse crawlers. {_SIGN_IN}",
    404: "Check the address.",
    407: "Check --proxy.",
}
_REMEDY_BY_SKIP_REASON: dict[str | None, str] = {
    SkipReason.ROBOTS: "If the site is yours, pass --ignore-robots-txt.",
    SkipReason.ROBOTS_UNREACHABLE: "Without it no page may be requested. Check the address and that the site is up.",
    SkipReason.SCOPE: "Crawl that address instead, or widen --scope.",
}


@dataclass(frozen=True)
class EmptyCrawl:
    entries: Mapping[str, Entry]
    admission: Admission
    recorded_page: Callable[[Entry], Page]
    # For each URL that was read as a sitemap: the first page that it lists, if any.
    first_listed_pages: Mapping[str, str | None]
    # Of --as.
    bot: Bot | None

    def explain(self, start_url: str) -> str:
        if self.bot and (refusal := self._refusal_of_bot(start_url, self.bot)):
            return f"{self.bot.title} is shut out: {refusal}"
        sitemaps = (hop.url for hop in self._hops_from(start_url) if hop.url in self.first_listed_pages)
        sitemap = next(sitemaps, None)
        if sitemap is None:
            return f"{NO_PAGE}{self._what_became_of(start_url)}"
        listed = self.first_listed_pages[sitemap]
        if listed is None:
            return f"{NO_PAGE}the sitemap {start_url} leads to none. Start from the site's address."
        beginning = f"{NO_PAGE}{start_url} is a sitemap, and"
        if self.entries[listed].skip_reason == SkipReason.SCOPE:
            site = f"{origin_of(listed)}/"
            return f"{beginning} lists pages of another site. To crawl them, give {site} as a start URL too."
        return f"{beginning} its first page {self._what_became_of(listed)}"

    def _refusal_of_bot(self, start_url: str, bot: Bot) -> str | None:
        last = self._hops_from(start_url)[-1]
        if last.skip_reason == SkipReason.ROBOTS:
            return f"{last.url} {self._why_skipped(last)}"
        status = self.recorded_page(last).status if last.state is UrlState.HTTP_ERROR else None
        if status not in BOT_REFUSAL_STATUSES:
            return None
        return (
            f"the server answered its user agent with status {status} at {last.url}. If a crawl without --as gets in, "
            f"a rule is aimed at {bot.title}, or at imitations that do not come from its real addresses."
        )

    def _what_became_of(self, url: str) -> str:
        last = self._hops_from(url)[-1]
        subject = url if last.url == url else f"{url} redirects to {last.url}, which"
        if last.state is UrlState.SKIPPED:
            return f"{subject} {self._why_skipped(last)}"
        if last.state is UrlState.QUEUED:
            return f"{subject} is still queued. Try again later."
        return f"{subject} {_why_no_page(self.recorded_page(last))}"

    def _hops_from(self, url: str) -> list[Entry]:
        """The URL, and each that it redirects to. Of a loop, the last is the first that repeats."""
        hops = [self.entries[url]]
        while hops[-1] not in hops[:-1] and (target := self.entries.get(hops[-1].redirect_to or "")):
            hops.append(target)
        return hops

    def _why_skipped(self, entry: Entry) -> str:
        refusal = self.admission.refusal(entry)
        detail = refusal.detail if refusal else entry.skip_reason
        remedy = _REMEDY_BY_SKIP_REASON.get(entry.skip_reason, "Change the options, or the address.")
        if entry.skip_reason == SkipReason.ROBOTS:
            return f"is forbidden by robots.txt ({detail}). {remedy}"
        return _with_remedy(f"was not requested ({detail}).", remedy)


def _why_no_page(page: Page) -> str:
    if page.outcome == Outcome.REDIRECT:
        return "redirects in a loop. Open it in a browser to see whether it needs a sign-in."
    if page.outcome == Outcome.FAILED:
        return _with_remedy(f"failed ({page.detail}).", _CHECK_THE_SITE)
    if page.outcome == Outcome.NOT_HTML:
        what = page.content_type or f"status {page.status}"
        return f"is not HTML ({what}). Start from a page or a sitemap."
    if page.detail:
        return f"answered with status {page.status} ({page.detail})."
    return f"answered with status {page.status}. {_REMEDY_BY_STATUS.get(page.status, _CHECK_THE_SITE)}"


def _with_remedy(cause: str, remedy: str) -> str:
    return cause if any(option in cause for option in _REMEDIES_IN_A_CAUSE) else f"{cause} {remedy}"
