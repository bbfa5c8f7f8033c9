"""Every crawl option, declared once. The flag, the TOML key and the Python keyword derive from these fields."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from render_crawler._model import values
from render_crawler._model.enums import CrawlOrder, Mode, SaveKind, ScopeKind
from render_crawler._model.errors import InputError

LOG, LIMITS, WHICH, READING, MANNERS, ACCESS, FOLDER, ELSEWHERE = (
    "Log and files",
    "Limits and order",
    "Which URLs",
    "Reading pages",
    "Speed and politeness",
    "Access and safety",
    "Build folders",
    "Other machines",
)


@dataclass(frozen=True)
class Spec:
    """How an option is written and checked."""

    group: str
    help: str
    parse: Callable[[object], object] = values.switch
    metavar: str = ""
    short: str = ""
    # True if a config file that was found, not named, may set it.
    harmless: bool = False


def _option(default: object, *spec: Any, **more: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(*spec, **more)})


# fmt: off
@dataclass(frozen=True)
class Options:
    """Checked option values. A field whose default is a tuple can be given several times."""

    output: Path | None = _option(
        None, LOG, "The log. Default: HOST.jsonl. '-' streams the records to stdout.", values.path, "LOG", "-o")
    fresh: bool = _option(False, LOG, "Start over, keeping the old log as NAME.prev.jsonl.")
    retry_failed: bool = _option(False, LOG, "On resuming, load failed pages and 5xx pages again.")
    input_file: Path | None = _option(
        None, LOG, "More start URLs: a text list or a CSV. '-' is stdin.", values.path, "FILE", "-i")
    save: tuple[SaveKind, ...] = _option(
        (), LOG, "Keep each page as html, markdown, screenshot or pdf (comma-separated) in NAME.files/.",
        values.one_of(*SaveKind), "KINDS")
    quiet: bool = _option(False, LOG, "Print errors only.", short="-q", harmless=True)
    verbose: bool = _option(False, LOG, "Print a line for each page and each skipped URL.", short="-v", harmless=True)

    max_pages: int | None = _option(
        None, LIMITS, "Stop at exactly N good pages, counting earlier runs.", values.whole_number(1), "N",
        harmless=True)
    max_depth: int | None = _option(
        None, LIMITS, "Follow at most N links from a start URL.", values.whole_number(0), "N", harmless=True)
    max_time: float | None = _option(
        None, LIMITS, "Stop this run after T, such as 90s or 10m.", values.positive_seconds, "T", harmless=True)
    order: CrawlOrder = _option(
        CrawlOrder.BREADTH_FIRST, LIMITS, "bfs (breadth-first) or dfs (depth-first).", values.one_of(*CrawlOrder),
        "ORDER", harmless=True)

    scope: ScopeKind = _option(
        ScopeKind.ORIGIN, WHICH, "prefix (the start URL's folder), origin, host, domain or any.",
        values.one_of(*ScopeKind), "SCOPE", harmless=True)
    include: tuple[str, ...] = _option(
        (), WHICH, "Follow only URLs that match. Repeatable.", values.pattern, "RE", harmless=True)
    exclude: tuple[str, ...] = _option(
        (), WHICH, "Skip URLs that match. Repeatable.", values.pattern, "RE", harmless=True)
    drop_param: tuple[str, ...] = _option(
        (), WHICH, "Drop this query parameter, as tracking and session ids are. Repeatable.", values.text, "NAME",
        harmless=True)
    keep_param: tuple[str, ...] = _option(
        (), WHICH, "Keep a parameter that would be dropped. Repeatable.", values.text, "NAME", harmless=True)
    no_traps: bool = _option(False, WHICH, "Follow what looks endless too.")
    sitemaps: bool = _option(False, WHICH, "Also queue what the site's sitemaps list.", harmless=True)

    mode: Mode = _option(
        Mode.RENDER, READING, "render, static (no browser) or auto (shortcuts that it keeps verifying).",
        values.one_of(*Mode), "MODE", harmless=True)
    click: bool = _option(False, READING, "Also click, hover and select to reveal links. Lets no write through.")
    wait_for: str | None = _option(
        None, READING, "Read a page only once this CSS selector matches.", values.text, "SELECTOR", harmless=True)
    timeout: float = _option(
        30.0, READING, "Time for one attempt at a page, everything included.", values.positive_seconds, "T",
        harmless=True)
    retries: int = _option(
        2, READING, "Further attempts after an error that may pass.", values.whole_number(0), "N", harmless=True)
    block: tuple[str, ...] = _option(
        (), READING, "Requests that pages may not make. Repeatable.", values.pattern, "RE", harmless=True)
    allow_trackers: bool = _option(False, READING, "Let analytics beacons and ad networks load.")

    concurrency: int | None = _option(
        None, MANNERS, "Pages in flight in total. Default: from the cores and memory.", values.whole_number(1), "N",
        harmless=True)
    per_host: int | None = _option(
        None, MANNERS, "Pages in flight per host. Default: 4, and no limit on loopback.", values.whole_number(1), "N",
        harmless=True)
    delay: float = _option(
        0.0, MANNERS, "Least gap between page requests to one host. A longer Crawl-delay wins.", values.seconds, "T",
        harmless=True)
    user_agent: str | None = _option(
        None, MANNERS, "Default: like a browser's, ending in render-crawl/VERSION.", values.one_line, "UA", "-A")
    robots_agent: str = _option(
        "render-crawl", MANNERS, "The name looked up in robots.txt.", values.robots_token, "TOKEN")
    ignore_robots_txt: bool = _option(False, MANNERS, "Do not obey robots.txt. For your own site.")
    strict_robots: bool = _option(
        False, MANNERS, "Also refuse scripts and API calls that robots.txt forbids, as Googlebot does.", harmless=True)

    header: tuple[str, ...] = _option(
        (), ACCESS, "Send this header to the start origins only. Repeatable.", values.header, "'K: V'", "-H")
    storage_state: Path | None = _option(
        None, ACCESS, "Cookies and local storage, as saved by 'render-crawl login'.", values.path, "FILE")
    allow_private: bool = _option(False, ACCESS, "Let a public site lead to loopback and private addresses.")
    proxy: str | None = _option(
        None, ACCESS, "Send every request through this proxy.", values.address("http", "https"), "URL")
    insecure: bool = _option(False, ACCESS, "Accept any TLS certificate.")

    spa: bool = _option(False, FOLDER, "Answer unknown page paths with the root index.html.", harmless=True)
    base_url: str | None = _option(
        None, FOLDER, "Where the build will live, for its base path and absolute links.",
        values.address("http", "https"), "URL")

    browser_url: str | None = _option(
        None, ELSEWHERE, "Render on a running browser: its CDP address or a Playwright server.",
        values.address("http", "https", "ws", "wss"), "URL")
    ray: str | None = _option(
        None, ELSEWHERE, "Render on a Ray cluster: HOST:PORT of its head, or 'local'.", values.one_line, "ADDRESS")
# fmt: on

    @property
    def takes_pictures(self) -> bool:
        """True if pages are saved as pictures, which need a tab, images and fonts."""
        return "screenshot" in self.save or "pdf" in self.save


SPECS: dict[str, Spec] = {option.name: option.metadata["spec"] for option in fields(Options)}
DEFAULTS = Options()


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def repeatable(name: str) -> bool:
    return isinstance(getattr(DEFAULTS, name), tuple)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def parse_value(name: str, value: object) -> object:
    """Raises ValueError with the words that follow the option's name."""
    parse = SPECS[name].parse
    if not repeatable(name):
        return parse(value)
    if name == "header" and isinstance(value, Mapping):
        value = [f"{key}: {content}" for key, content in value.items()]
    items = list(value) if isinstance(value, list | tuple | set) else [value]
    if name == "save":
        items = [kind for item in items for kind in str(item).split(",")]
    return tuple(dict.fromkeys(parse(item) for item in items))


def parse_options(given: Mapping[str, object]) -> Options:
    """Check each value, then the combination. None stands for "not given"."""
    parsed: dict[str, Any] = {}
    for name, value in given.items():
        if name not in SPECS:
            raise InputError(f"There is no option {name!r}.{did_you_mean(name, SPECS)}")
        try:
            if value is not None:
                parsed[name] = parse_value(name, value)
        except ValueError as error:
            raise InputError(f"{flag(name)} {error}.") from None
    options = Options(**parsed)
    _refuse_contradictions(options)
    return options


def _refuse_contradictions(options: Options) -> None:
    if options.mode == "static":
        needy = [flag(name) for name in ("click", "wait_for", "browser_url", "ray") if getattr(options, name)]
        needy += [f"--save {kind}" for kind in options.save if kind in ("screenshot", "pdf")]
        if needy:
            raise InputError(f"{needy[0]} needs a browser, but --mode static uses none. Drop one of the two.")
    for one, other in (("browser_url", "ray"), ("strict_robots", "ignore_robots_txt"), ("fresh", "retry_failed")):
        if getattr(options, one) and getattr(options, other):
            raise InputError(f"{flag(one)} and {flag(other)} contradict each other. Drop one of the two.")


def for_the_log(options: Options) -> dict[str, Any]:
    """The options as JSON values, without secrets."""
    shown = {name: getattr(options, name) for name in SPECS}
    shown["header"] = [line.partition(":")[0] for line in options.header]
    for name in ("proxy", "browser_url"):
        shown[name] = shown[name] and without_secrets(shown[name])
    for name, value in shown.items():
        if isinstance(value, Path | tuple):
            shown[name] = str(value) if isinstance(value, Path) else list(value)
    return shown


def without_secrets(address: str) -> str:
    """Scheme, host and port only: hosted browsers and proxies put tokens in every other part."""
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
