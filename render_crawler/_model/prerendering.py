"""For `render-crawl prerender`: what it asks of a tab, what it gets back, and what comes of the whole."""

from enum import StrEnum, auto

from msgspec import Struct, field


class Layout(StrEnum):
    """Whether the route /a/b becomes a/b.html or a/b/index.html."""

    FILES = auto()
    FOLDERS = auto()


class PrerenderTask(Struct, frozen=True, kw_only=True):
    # With the same seed, a page gets the same random numbers.
    random_seed: int
    wants_copy: bool = False
    # True if the page gets its responses and timers in a fixed order.
    in_fixed_order: bool = False
    # The URL of a link to click once the page has been read.
    link_to_follow: str | None = None


class Blob(Struct, frozen=True, rename="camel"):
    """What a `blob:` address of a page stands for."""

    address: str
    media_type: str
    body: bytes


class PageCopy(Struct, frozen=True, rename="camel"):
    """A finished page, from `js/prerendering/copy.js`."""

    # Its scripts, apart from JSON-LD, are empty ones with their address or their text in `data-script`.
    html: str
    # What each `<link data-shared-sheet="INDEX">` stands for.
    shared_sheets: list[str] = field(default_factory=list)
    # That of its consent banners.
    left_out_text: str = ""
    blobs: list[Blob] = field(default_factory=list)


class ErrorMark(Struct, frozen=True, rename="camel"):
    """A part of a page that its markup calls an error, from `js/prerendering/error-marks.js`."""

    text: str
    # True for the error that there is no such page.
    means_missing: bool


class AppView(Struct, frozen=True, kw_only=True, rename="camel"):
    """What a running app shows and does, for comparing two loads of a page."""

    # The tags for search engines, by a short description.
    tag_counts: dict[str, int]
    # The elements that can be shown, by their name.
    element_counts: dict[str, int]
    # The document's style sheets, by their address or the start of their text.
    style_counts: dict[str, int]
    # By the type of event: how many things listen for it.
    listener_counts: dict[str, int]
    # The linked ones that apply.
    style_sheet_urls: list[str]
    script_urls: list[str]
    console_errors: list[str]
    error_marks: list[ErrorMark] = field(default_factory=list)
    # From `<meta name="prerender-status-code">`, by which apps tell prerendering services of an error.
    declared_status: int | None
    # If the page leaves its path: false only if it had read nothing that differs between visitors.
    move_may_depend_on_visitor: bool
    # As in `Content`.
    all_lines: list[str] = field(default_factory=list)
    main_lines: list[str] = field(default_factory=list)
    # The URLs of its links, without those that only exploring finds.
    link_urls: list[str] = field(default_factory=list)
    # None if it was not asked for, or the page is too large.
    copy: PageCopy | None = None
    # The page after the click on `link_to_follow`. None if the app left the link to the browser.
    html_after_link: str | None = None


class Prerendered(Struct, frozen=True, kw_only=True):
    """What came of a run. Addresses are without their origin."""

    page_count: int
    # Of those: how many get a script that puts the shell back, in whole or in part.
    restoring_count: int
    redirect_count: int
    # Such as 404.html.
    other_files: list[str]
    # The routes that keep the shell, with the reason for each.
    failed: dict[str, str]
    # The routes with a query or a hash.
    without_file_name: list[str]
    # The written routes that have no main text, even with scripts.
    without_text: list[str]
    not_found: list[str]
    # The written routes to which no link leads without scripts, and whether a sitemap makes up for that.
    unlinked: dict[str, bool]
    notices: list[str]
    # False if there may be more routes than the crawl found.
    is_complete: bool
    # Of the site, and those that cannot be found or read without JavaScript.
    all_pages: int
    needed_scripts: int
    still_need_scripts: int

    @property
    def is_proven(self) -> bool:
        return not self.failed and all(self.unlinked.values())
