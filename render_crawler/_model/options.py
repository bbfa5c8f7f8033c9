"""Every crawl option, declared once. The flag, the TOML key and the Python keyword derive from these fields."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from render_crawler._model import values
from render_crawler._model.bots import BOTS, Bot
from render_crawler._model.enums import CheckKind, CrawlOrder, Mode, SaveKind, ScopeKind
from render_crawler._model.fields import Field, field_as_text, parse_field
from render_crawler._model.option_spec import OptionGroup, option, specs_of

# The value of --ray that starts a cluster on this machine.
LOCAL_CLUSTER = "local"
ALL_CHECKS = "all"
# These can stand in a record.
TEXT_KINDS = (SaveKind.HTML, SaveKind.MARKDOWN)
PICTURE_KINDS = (SaveKind.SCREENSHOT, SaveKind.PDF)


@dataclass(frozen=True)
class Options:
    """Checked option values. A field whose default is a tuple can be given several times."""

    output: Path | None = option(
        default=None,
        group=OptionGroup.LOG,
        help="The log to write. Default: HOST.jsonl. '-' is stdout.",
        parse=values.path,
        metavar="LOG",
        short="-o",
    )
    fresh: bool = option(
        default=False,
        group=OptionGroup.LOG,
        help="Start over. The old log is kept as NAME.prev.jsonl.",
    )
    retry_failed: bool = option(
        default=False,
        group=OptionGroup.LOG,
        help="When continuing a crawl, try failed and 5xx pages again.",
    )
    previous: Path | None = option(
        default=None,
        group=OptionGroup.LOG,
        help="Render only the pages that have changed since this crawl.",
        parse=values.path,
        metavar="OLD_LOG",
    )
    input_file: Path | None = option(
        default=None,
        group=OptionGroup.LOG,
        help="More start URLs: a list, a CSV or a sitemap. '-' is stdin.",
        parse=values.path,
        metavar="FILE",
        short="-i",
    )
    save: tuple[SaveKind, ...] = option(
        default=(),
        group=OptionGroup.LOG,
        help="Save pages in NAME.files/: html, markdown, screenshot, pdf, warc. Separate with commas.",
        parse=values.one_of(*SaveKind),
        metavar="KINDS",
    )
    quiet: bool = option(
        default=False,
        group=OptionGroup.LOG,
        help="Print errors only.",
        short="-q",
        allowed_in_found_config=True,
    )
    verbose: bool = option(
        default=False,
        group=OptionGroup.LOG,
        help="Print a line for each URL. -vv adds what each page waited for.",
        short="-v",
        allowed_in_found_config=True,
    )

    max_pages: int | None = option(
        default=None,
        group=OptionGroup.LIMITS,
        help="Stop at N pages. Errors and redirects do not count.",
        parse=values.whole_number(minimum=1),
        metavar="N",
        allowed_in_found_config=True,
    )
    max_depth: int | None = option(
        default=None,
        group=OptionGroup.LIMITS,
        help="Follow at most N links from a start URL.",
        parse=values.whole_number(minimum=0),
        metavar="N",
        allowed_in_found_config=True,
    )
    max_time: float | None = option(
        default=None,
        group=OptionGroup.LIMITS,
        help="Stop this run after T, such as 90s or 10m.",
        parse=values.positive_seconds,
        metavar="T",
        allowed_in_found_config=True,
    )
    order: CrawlOrder = option(
        default=CrawlOrder.BREADTH_FIRST,
        group=OptionGroup.LIMITS,
        help="bfs (breadth-first) or dfs (depth-first).",
        parse=values.one_of(*CrawlOrder),
        metavar="ORDER",
        allowed_in_found_config=True,
    )

    scope: ScopeKind = option(
        default=ScopeKind.ORIGIN,
        group=OptionGroup.URLS,
        help="Where to stay: prefix (the start URL's folder), origin, host, domain or any.",
        parse=values.one_of(*ScopeKind),
        metavar="SCOPE",
        allowed_in_found_config=True,
    )
    include: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Follow only URLs that match this regular expression. Repeatable.",
        parse=values.pattern,
        metavar="RE",
        allowed_in_found_config=True,
    )
    exclude: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Skip URLs that match this regular expression. Repeatable.",
        parse=values.pattern,
        metavar="RE",
        allowed_in_found_config=True,
    )
    drop_param: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Remove this query parameter from URLs. Repeatable.",
        parse=values.text,
        metavar="NAME",
        allowed_in_found_config=True,
    )
    keep_param: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Keep a parameter that is removed by default, such as utm_source. Repeatable.",
        parse=values.text,
        metavar="NAME",
        allowed_in_found_config=True,
    )
    no_traps: bool = option(
        default=False,
        group=OptionGroup.URLS,
        help="Also follow parts of the site that look endless.",
    )
    sitemaps: bool = option(
        default=False,
        group=OptionGroup.URLS,
        help="Also crawl the URLs in the site's sitemaps.",
        allowed_in_found_config=True,
    )
    check: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Also look for broken assets, anchors, external (links), canonicals, or all. Separate with commas.",
        parse=values.one_of(*CheckKind, ALL_CHECKS),
        metavar="KINDS",
    )

    mode: Mode = option(
        default=Mode.RENDER,
        group=OptionGroup.READING,
        help="render, auto (faster, checked by samples), plain (an ordinary, slower tab) or static (no browser).",
        parse=values.one_of(*Mode),
        metavar="MODE",
        allowed_in_found_config=True,
    )
    as_: str | None = option(
        default=None,
        group=OptionGroup.READING,
        help=f"Crawl as this bot does: {', '.join(BOTS)}.",
        parse=values.one_of(*BOTS),
        metavar="BOT",
    )
    click: bool = option(
        default=False,
        group=OptionGroup.READING,
        help="Also click menus, tabs and buttons to find links. The writes that a click causes are not sent.",
    )
    forms: bool = option(
        default=False,
        group=OptionGroup.READING,
        help="Also follow GET forms, with each choice of a list or of radio buttons.",
    )
    read_only: bool = option(
        default=False,
        group=OptionGroup.READING,
        help=(
            "Send no POST, PUT, PATCH, DELETE or WebSocket message, except GraphQL queries. "
            "Without it, what a page sends by itself as it loads goes through."
        ),
        allowed_in_found_config=True,
    )
    wait: float = option(
        default=0.0,
        group=OptionGroup.READING,
        help="Wait at least this long for each page, on top of --timeout.",
        parse=values.seconds,
        metavar="T",
        allowed_in_found_config=True,
    )
    wait_for: str | None = option(
        default=None,
        group=OptionGroup.READING,
        help="Read a page only once this CSS selector matches.",
        parse=values.text,
        metavar="SELECTOR",
        allowed_in_found_config=True,
    )
    timeout: float = option(
        default=30.0,
        group=OptionGroup.READING,
        help="Seconds for one attempt at a page.",
        parse=values.positive_seconds,
        metavar="T",
        allowed_in_found_config=True,
    )
    retries: int = option(
        default=2,
        group=OptionGroup.READING,
        help="Further attempts after a temporary error.",
        parse=values.whole_number(minimum=0),
        metavar="N",
        allowed_in_found_config=True,
    )
    block: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.READING,
        help="Block a page's requests that match. Repeatable.",
        parse=values.pattern,
        metavar="RE",
        allowed_in_found_config=True,
    )
    allow_trackers: bool = option(
        default=False,
        group=OptionGroup.READING,
        help="Let analytics beacons and ad networks load.",
    )

    content: str | None = option(
        default=None,
        group=OptionGroup.DATA,
        help="The CSS selector of a page's content, if the automatic choice is wrong.",
        parse=values.text,
        metavar="SELECTOR",
        allowed_in_found_config=True,
    )
    extract: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.DATA,
        help="Record the text, or an attribute, of each match of a CSS selector. Repeatable.",
        parse=field_as_text,
        metavar="NAME=SELECTOR[@ATTR]",
        allowed_in_found_config=True,
    )
    eval: tuple[Path, ...] = option(
        default=(),
        group=OptionGroup.DATA,
        help="Run this file's JavaScript function in each page, and record the result. Repeatable.",
        parse=values.path,
        metavar="FILE",
    )
    capture: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.DATA,
        help="Record a page's API responses whose URL matches. Repeatable.",
        parse=values.pattern,
        metavar="RE",
    )

    concurrency: int | None = option(
        default=None,
        group=OptionGroup.SPEED,
        help="Pages to load at once. Default: by cores and memory.",
        parse=values.whole_number(minimum=1),
        metavar="N",
        allowed_in_found_config=True,
    )
    per_host: int | None = option(
        default=None,
        group=OptionGroup.SPEED,
        help="Pages to load at once from one host. Default: 4, and no limit on localhost.",
        parse=values.whole_number(minimum=1),
        metavar="N",
        allowed_in_found_config=True,
    )
    delay: float = option(
        default=0.0,
        group=OptionGroup.SPEED,
        help="Time between pages of one host. A longer Crawl-delay wins.",
        parse=values.seconds,
        metavar="T",
        allowed_in_found_config=True,
    )
    user_agent: str | None = option(
        default=None,
        group=OptionGroup.SPEED,
        help="The user agent. Default: a browser's, ending in render-crawl/VERSION.",
        parse=values.one_line,
        metavar="UA",
        short="-A",
    )
    robots_agent: str = option(
        default="render-crawl",
        group=OptionGroup.SPEED,
        help="The name to look for in robots.txt.",
        parse=values.robots_token,
        metavar="TOKEN",
    )
    ignore_robots_txt: bool = option(
        default=False,
        group=OptionGroup.SPEED,
        help="Do not obey robots.txt. For your own site.",
    )
    strict_robots: bool = option(
        default=False,
        group=OptionGroup.SPEED,
        help="Obey robots.txt for scripts and API calls too, as Googlebot does.",
        allowed_in_found_config=True,
    )

    header: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.ACCESS,
        help="Send this header to the start origins only. Repeatable.",
        parse=values.header,
        metavar="'K: V'",
        short="-H",
    )
    storage_state: Path | None = option(
        default=None,
        group=OptionGroup.ACCESS,
        help="A sign-in that 'render-crawl login' has saved.",
        parse=values.path,
        metavar="FILE",
    )
    allow_private: bool = option(
        default=False,
        group=OptionGroup.ACCESS,
        help="Let a public site lead to localhost and private addresses.",
    )
    proxy: str | None = option(
        default=None,
        group=OptionGroup.ACCESS,
        help="Send every request through this proxy.",
        parse=values.address("http", "https"),
        metavar="URL",
    )
    insecure: bool = option(
        default=False,
        group=OptionGroup.ACCESS,
        help="Accept any TLS certificate.",
    )

    spa: bool = option(
        default=False,
        group=OptionGroup.FOLDERS,
        help="Answer unknown paths with index.html, or with the 200.html that prerender wrote.",
        allowed_in_found_config=True,
    )
    base_url: str | None = option(
        default=None,
        group=OptionGroup.FOLDERS,
        help="The public address at which the build will live.",
        parse=values.address("http", "https"),
        metavar="URL",
    )

    browser_url: str | None = option(
        default=None,
        group=OptionGroup.MACHINES,
        help="Render on a running browser: its CDP address or a Playwright server.",
        parse=values.address("http", "https", "ws", "wss"),
        metavar="URL",
    )
    ray: str | None = option(
        default=None,
        group=OptionGroup.MACHINES,
        help="Render on a Ray cluster: HOST:PORT of its head, or 'local'.",
        parse=values.one_line,
        metavar="ADDRESS",
    )

    @property
    def bot(self) -> Bot | None:
        return BOTS[self.as_] if self.as_ else None

    @property
    def robots_groups(self) -> tuple[str, ...]:
        """The names to look for in robots.txt. The first that has a group counts."""
        return self.bot.robots_groups if self.bot else (self.robots_agent,)

    @property
    def takes_pictures(self) -> bool:
        """True if pages are saved as pictures, which need a tab, images and fonts."""
        return any(kind in self.save for kind in PICTURE_KINDS)

    @property
    def archives(self) -> bool:
        return SaveKind.WARC in self.save

    @property
    def loads_images(self) -> bool:
        """True if even a fast tab downloads images and fonts."""
        return self.takes_pictures or self.archives

    @property
    def exchanges_kept_by(self) -> str | None:
        """The option for which each page's own requests and answers are kept. No shortcut gives those."""
        if self.archives:
            return "--save warc"
        return "--capture" if self.capture else None

    @property
    def fields(self) -> tuple[Field, ...]:
        return tuple(map(parse_field, self.extract))

    @property
    def keeps_html(self) -> bool:
        """True if something is made from a page's HTML after it has been loaded."""
        return bool(self.save or self.extract)

    @property
    def reads_what_is_shown(self) -> bool:
        """True if a tab must also say what it hides, what its frames hold and which rows scrolling has removed."""
        return SaveKind.MARKDOWN in self.save or bool(self.extract)

    @property
    def check_kinds(self) -> tuple[CheckKind, ...]:
        return check_kinds_in(self.check)


def check_kinds_in(check: Collection[str]) -> tuple[CheckKind, ...]:
    """`check` is the value of --check."""
    return tuple(kind for kind in CheckKind if kind in check or ALL_CHECKS in check)


SPECS = specs_of(Options)
