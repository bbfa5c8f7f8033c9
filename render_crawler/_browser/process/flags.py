"""Chromium's command line for crawling. docs/performance.md says what the choices are worth."""

from render_crawler._browser.cdp.proxy import ProxyRules
from render_crawler._model.enums import Mode
from render_crawler._model.settings import Settings

PAGE_HEAP_MEGABYTES = 1024

_ALWAYS_DISABLED_FEATURES = (
    # A second --disable-features replaces Playwright's, so those of its entries that matter here are repeated.
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
    "NetworkTimeServiceQuerying",
    "PreconnectToSearch",
    "Translate",
    "AvoidCorsURLLoaderRestartOnRedirect",
    # Each of these would run a document where the tab's session, and so the crawl's rules, do not reach it.
    "IsolateSandboxedIframes",
    "Prerender2",
    "BackForwardCache",
)
_FEATURES_DISABLED_FOR_SPEED = (
    # A tab keeps its frame and its process from page to page.
    "RenderDocument",
    "ProactivelySwapBrowsingInstance",
    "SpareRendererForSitePerProcess",
    # A streamed script is parsed anew, even if this renderer compiled it for the previous page.
    "ScriptStreaming",
)
_ENABLED_FEATURES = ("MemoryCacheStrongReference", "NetworkServiceInProcess2", "CDPScreenshotNewSurface")
# A page lives for a fraction of a second: too short for optimised code to pay, or for most garbage to need collecting.
_V8_FLAGS = (
    "--no-turbofan",
    "--no-flush-bytecode",
    "--min-semi-space-size=16",
    # The other cores are busy with other tabs, so helper threads would only add their overhead.
    "--single-threaded-gc",
    f"--max-old-space-size={PAGE_HEAP_MEGABYTES}",
)
# Unlike imagesEnabled=false, this still loads images from data: addresses.
_NO_IMAGES_SETTING = "loadsImagesAutomatically=false"
# A second --blink-settings replaces Playwright's, without which media queries say that there is no mouse.
_MOUSE_SETTINGS = ("primaryHoverType=2", "availableHoverTypes=2", "primaryPointerType=4", "availablePointerTypes=4")

# These are also among the flags with which Playwright starts a browser.
_AUTOMATION_FLAGS = (
    # It makes no requests of its own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-edgeupdater",
    "--disable-extensions",
    "--disable-sync",
    "--disable-updater-scheduler",
    "--metrics-recording-only",
    "--no-service-autorun",
    # A hidden or busy tab runs as any other.
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    # It asks nobody anything.
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--no-default-browser-check",
    "--no-first-run",
    "--no-startup-window",
    "--password-store=basic",
    "--use-mock-keychain",
    # It behaves alike on all machines, also in a container with little shared memory and no graphics card.
    "--disable-dev-shm-usage",
    "--disable-field-trial-config",
    "--edge-skip-compat-layer-relaunch",
    "--enable-unsafe-swiftshader",
    "--force-color-profile=srgb",
)


def automation_flags(*, headless: bool, sandboxed: bool) -> list[str]:
    """For a browser that Playwright does not start. They go before the others, since the last of a name counts."""
    flags = list(_AUTOMATION_FLAGS)
    if headless:
        flags += ["--headless", "--hide-scrollbars", f"--blink-settings={','.join(_MOUSE_SETTINGS)}"]
    if not sandboxed:
        flags.append("--no-sandbox")
    return flags


def images_are_off(settings: Settings) -> bool:
    """A remote browser keeps its own flags, so there each image request is answered with a stub instead."""
    return not (settings.options.loads_images or settings.options.browser_url)


def browser_flags(settings: Settings, proxy: ProxyRules | None, *, plain: bool) -> list[str]:
    return _plain_flags(settings, proxy) if plain else _fast_flags(settings, proxy)


def _fast_flags(settings: Settings, proxy: ProxyRules | None) -> list[str]:
    """For the browser of the fast tabs."""
    v8_flags = list(_V8_FLAGS)
    # Only in auto mode does an app run long enough to gain from the quicker optimiser, for its hottest code.
    v8_flags.append("--invocation-count-for-maglev=2000" if settings.options.mode == Mode.AUTO else "--no-maglev")

    flags = [
        *_common_flags(settings, proxy, also_disabled=_FEATURES_DISABLED_FOR_SPEED),
        f"--enable-features={','.join(_ENABLED_FEATURES)}",
        f"--js-flags={' '.join(v8_flags)}",
        "--disable-gpu",
    ]
    if images_are_off(settings):
        flags.append(f"--blink-settings={','.join((*_MOUSE_SETTINGS, _NO_IMAGES_SETTING))}")
    return flags


def _plain_flags(settings: Settings, proxy: ProxyRules | None) -> list[str]:
    """For the browser of plain mode, which differs from a visitor's only as far as the crawl's rules need."""
    flags = _common_flags(settings, proxy, also_disabled=())
    # What is set for a tab does not reach its service workers.
    flags.append(f"--user-agent={settings.user_agent}")
    if settings.options.insecure:
        flags.append("--ignore-certificate-errors")
    return flags


def _common_flags(settings: Settings, proxy: ProxyRules | None, *, also_disabled: tuple[str, ...]) -> list[str]:
    disabled_features = [*_ALWAYS_DISABLED_FEATURES, *also_disabled]
    if not settings.refuse_private:
        # Chromium cannot tell that a document which we hand over came from a local server, and would keep the page
        # from making requests to that server.
        disabled_features.append("LocalNetworkAccessChecks")

    flags = [
        f"--disable-features={','.join(disabled_features)}",
        # Frames from other sites stay in the tab's process, where its session sees their requests.
        "--disable-site-isolation-trials",
        "--block-new-web-contents",
        "--mute-audio",
    ]
    if proxy and proxy.has_several_servers:
        # For page_transport.py, since a Playwright context cannot be given more than one.
        flags.append(f"--proxy-server={proxy.server_list}")
        flags.append(f"--proxy-bypass-list={proxy.bypass_list}")
    return flags
