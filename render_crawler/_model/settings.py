"""Everything that is known before a crawl starts, as plain data that can travel to another machine."""

from dataclasses import dataclass, field
from pathlib import Path

from render_crawler._model.client_hints import ClientHints
from render_crawler._model.cookie import Cookie
from render_crawler._model.options import Options
from render_crawler._model.version import __version__
from render_crawler._model.visitor_state import Storage


@dataclass(frozen=True)
class BrowserSettings:
    """The `[browser]` table of the config file."""

    executable_path: str | None = None
    headless: bool = True
    args: tuple[str, ...] = ()
    # Width and height.
    viewport: tuple[int, int] = (1280, 800)
    device_scale_factor: float = 1.0
    is_mobile: bool = False
    locale: str = "en-US"
    timezone_id: str | None = None
    color_scheme: str | None = None


@dataclass(frozen=True)
class StorageState:
    """The saved sign-in that --storage-state names."""

    cookies: tuple[Cookie, ...] = ()
    # The items of each origin.
    local_storage: dict[str, dict[str, str]] = field(default_factory=dict, repr=False)
    # The IndexedDB databases of each origin: by name, as JSON in the form that Playwright saves.
    databases: dict[str, dict[str, str]] = field(default_factory=dict, repr=False)

    @property
    def storage_by_origin(self) -> dict[str, Storage]:
        return {
            origin: Storage(local=self.local_storage.get(origin, {}), databases=self.databases.get(origin, {}))
            for origin in self.local_storage.keys() | self.databases.keys()
        }


@dataclass(frozen=True)
class FolderServer:
    """The loopback server of a build folder. With --base-url it answers in place of another origin."""

    folder: Path
    public_origin: str
    local_origin: str
    # The server adds the path of each file that it was asked for and withholds, such as a link out of the folder.
    withheld: set[str] = field(default_factory=set, compare=False)
    # True if `render-crawl prerender` wrote the folder.
    is_prerendered: bool = False
    # The file names of the scripts that `prerender` has a tab receive in a fixed order, while it copies pages. The
    # server forbids caching them, since a tab cannot hold back what it takes from its memory.
    ordered_scripts: set[str] = field(default_factory=set, compare=False)


@dataclass(frozen=True)
class Settings:
    """The options, with all that was read or worked out from them."""

    options: Options
    # The start URLs.
    seeds: tuple[str, ...]
    # The fragments that start URLs were given with, by start URL. Each may be a route.
    start_fragments: dict[str, tuple[str, ...]] = field(default_factory=dict)
    browser: BrowserSettings = BrowserSettings()
    state: StorageState = field(default_factory=StorageState)
    # `user:password` from start URLs, by origin.
    logins: dict[str, str] = field(default_factory=dict, repr=False)
    folder_server: FolderServer | None = None
    # True when every start URL is public and --allow-private is off.
    refuse_private: bool = False
    # Where --save writes. None for a caller who wants no files.
    files_folder: Path | None = None
    # True if the log is not kept, so that its records must hold the HTML and the Markdown themselves.
    content_in_records: bool = False
    # The functions of --eval, by the name of their result.
    user_scripts: dict[str, str] = field(default_factory=dict)
    # True if jobs may have a `prerender` task. Every page is then read after it has been scrolled back to its top.
    prerenders: bool = False

    @property
    def signed_in(self) -> bool:
        return bool(self.options.header or self.options.storage_state or self.logins)

    @property
    def supplied_headers(self) -> list[tuple[str, str]]:
        """Of --header: each name in lower case, with its value."""
        lines = (line.partition(":") for line in self.options.header)
        return [(name.strip().lower(), value.strip()) for name, _, value in lines]

    @property
    def user_agent(self) -> str:
        if self.options.user_agent:
            return self.options.user_agent
        if self.options.bot:
            return f"{self.options.bot.user_agent} render-crawl/{__version__}"
        system = "Linux; Android 10; K" if self.browser.is_mobile else "X11; Linux x86_64"
        safari = "Mobile Safari" if self.browser.is_mobile else "Safari"
        return (
            f"Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) "
            f"Chrome/150.0.0.0 {safari}/537.36 render-crawl/{__version__}"
        )

    @property
    def client_hints(self) -> ClientHints:
        return ClientHints.of(self.user_agent, is_mobile=self.browser.is_mobile)
