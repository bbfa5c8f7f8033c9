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
        help="The log. Default: HOST.jsonl. '-' streams the records to stdout.",
        parse=values.path,
        metavar="LOG",
        short="-o",
    )
    fresh: bool = option(
        default=False,
        group=OptionGroup.LOG,
        help="Start over, keeping the old log as NAME.prev.jsonl.",
    )
    retry_failed: bool = option(
        default=False,
        group=OptionGroup.LOG,
        help="On resuming, load failed pages and 5xx pages again.",
    )
    previous: Path | None = option(
        default=None,
        group=OptionGroup.LOG,
        help="Reuse this earlier log's record of each page whose document, scripts, styles and data are unchanged.",
        parse=values.path,
        metavar="OLD_LOG",
    )
    input_file: Path | None = option(
        default=None,
        group=OptionGroup.LOG,
        help="More start URLs: a text list or a CSV. '-' is stdin.",
        parse=values.path,
        metavar="FILE",
        short="-i",
    )
    save: tuple[SaveKind, ...] = option(
        default=(),
        group=OptionGroup.LOG,
        help="Keep each page as html, markdown, screenshot, pdf or warc (comma-separated) in NAME.files/.",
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
        help="Print a line for each page and each skipped URL. -vv adds what pages waited for and what was refused.",
        short="-v",
        allowed_in_found_config=True,
    )

    max_pages: int | None = option(
        default=None,
        group=OptionGroup.LIMITS,
        help="Stop at exactly N good pages, counting earlier runs.",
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
        help="prefix (the start URL's folder), origin, host, domain or any.",
        parse=values.one_of(*ScopeKind),
        metavar="SCOPE",
        allowed_in_found_config=True,
    )
    include: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Follow only URLs that match. Repeatable.",
        parse=values.pattern,
        metavar="RE",
        allowed_in_found_config=True,
    )
    exclude: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Skip URLs that match. Repeatable.",
        parse=values.pattern,
        metavar="RE",
        allowed_in_found_config=True,
    )
    drop_param: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Drop this query parameter, as tracking and session ids are. Repeatable.",
        parse=values.text,
        metavar="NAME",
        allowed_in_found_config=True,
    )
    keep_param: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Keep a parameter that would be dropped. Repeatable.",
        parse=values.text,
        metavar="NAME",
        allowed_in_found_config=True,
    )
    no_traps: bool = option(
        default=False,
        group=OptionGroup.URLS,
        help="Follow what looks endless too.",
    )
    sitemaps: bool = option(
        default=False,
        group=OptionGroup.URLS,
        help="Also queue what the site's sitemaps list.",
        allowed_in_found_config=True,
    )
    check: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.URLS,
        help="Also check assets, anchors, external links, canonicals (and hreflang targets) or all (comma-separated).",
        parse=values.one_of(*CheckKind, ALL_CHECKS),
        metavar="KINDS",
    )

    mode: Mode = option(
        default=Mode.RENDER,
        group=OptionGroup.READING,
        help="render, static (no browser), auto (shortcuts that it keeps verifying) or plain (an ordinary, slow tab).",
        parse=values.one_of(*Mode),
        metavar="MODE",
        allowed_in_found_config=True,
    )
    as_: str | None = option(
        default=None,
        group=OptionGroup.READING,
        help=f"Crawl as this bot does, with its user agent and its robots.txt rules: {', '.join(BOTS)}.",
        parse=values.one_of(*BOTS),
        metavar="BOT",
    )
    click: bool = option(
        default=False,
        group=OptionGroup.READING,
        help=(
            "Also work the page's controls to reveal links. After the first click, writes are refused as by "
            "--read-only. What a page sends before that passes."
        ),
    )
    forms: bool = option(
        default=False,
        group=OptionGroup.READING,
        help="Follow GET forms as links: as they stand, and with each choice of a list or of radio buttons.",
    )
    read_only: bool = option(
        default=False,
        group=OptionGroup.READING,
        help=(
            "Let no write through at any time: only GET, HEAD, OPTIONS and GraphQL queries pass, and no GET that "
            "looks as if it deletes or signs out. An app that reads by POST or over a WebSocket stays incomplete, "
            "and is named. Without it, whatever a page sends by itself as it loads or is scrolled passes: POST, "
            "PUT, PATCH, DELETE and WebSocket messages. A POST form that would replace the page is never sent."
        ),
        allowed_in_found_config=True,
    )
    wait: float = option(
        default=0.0,
        group=OptionGroup.READING,
        help="Give each page at least T of real time before it is read. It is added to --timeout.",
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
        help="Time for one attempt at a page, everything included.",
        parse=values.positive_seconds,
        metavar="T",
        allowed_in_found_config=True,
    )
    retries: int = option(
        default=2,
        group=OptionGroup.READING,
        help="Further attempts after an error that may pass.",
        parse=values.whole_number(minimum=0),
        metavar="N",
        allowed_in_found_config=True,
    )
    block: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.READING,
        help="Requests that pages may not make. Repeatable.",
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
        help="The part of each page that is its content, where our own choice is wrong.",
        parse=values.text,
        metavar="SELECTOR",
        allowed_in_found_config=True,
    )
    extract: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.DATA,
        help="Record the text of each match of a CSS selector, or with @ATTR that attribute. Repeatable.",
        parse=field_as_text,
        metavar="NAME=SELECTOR[@ATTR]",
        allowed_in_found_config=True,
    )
    eval: tuple[Path, ...] = option(
        default=(),
        group=OptionGroup.DATA,
        help="Run the JavaScript function in this file in each page, and record its result. Repeatable.",
        parse=values.path,
        metavar="FILE",
    )
    capture: tuple[str, ...] = option(
        default=(),
        group=OptionGroup.DATA,
        help="Record the answers to each page's data requests whose URL matches. Repeatable.",
        parse=values.pattern,
        metavar="RE",
    )

    concurrency: int | None = option(
        default=None,
        group=OptionGroup.SPEED,
        help="Pages in flight in total. Default: from the cores and memory.",
        parse=values.whole_number(minimum=1),
        metavar="N",
        allowed_in_found_config=True,
    )
    per_host: int | None = option(
        default=None,
        group=OptionGroup.SPEED,
        help="Pages in flight per host. Default: 4, and no limit on loopback.",
        parse=values.whole_number(minimum=1),
        metavar="N",
        allowed_in_found_config=True,
    )
    delay: float = option(
        default=0.0,
        group=OptionGroup.SPEED,
        help="Least gap between page requests to one host. A longer Crawl-delay wins.",
        parse=values.seconds,
        metavar="T",
        allowed_in_found_config=True,
    )
    user_agent: str | None = option(
        default=None,
        group=OptionGroup.SPEED,
        help="Default: like a browser's, ending in render-crawl/VERSION.",
        parse=values.one_line,
        metavar="UA",
        short="-A",
    )
    robots_agent: str = option(
        default="render-crawl",
        group=OptionGroup.SPEED,
        help="The name looked up in robots.txt.",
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
        help="Also refuse scripts and API calls that robots.txt forbids, as Googlebot does.",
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
        help="Cookies, local storage and IndexedDB, as saved by 'render-crawl login'.",
        parse=values.path,
        metavar="FILE",
    )
    allow_private: bool = option(
        default=False,
        group=OptionGroup.ACCESS,
        help="Let a public site lead to loopback and private addresses.",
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
        help="Answer unknown page paths with the root index.html, or with 200.html in a folder that prerender wrote.",
        allowed_in_found_config=True,
    )
    base_url: str | None = option(
        default=None,
        group=OptionGroup.FOLDERS,
        help="Where the build will live, for its base path and absolute links.",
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
