"""Chromium's command line for crawling. docs/performance.md says what the choices are worth."""

from render_crawler._model.settings import Settings

PAGE_HEAP_MEGABYTES = 1024

# A second --disable-features replaces Playwright's, so those of its entries that matter here are repeated.
_DISABLED = [
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter", "OptimizationHints", "PaintHolding"),
    *("NetworkTimeServiceQuerying", "PreconnectToSearch", "Translate", "AvoidCorsURLLoaderRestartOnRedirect"),
    # A tab keeps its frame and its process from page to page, and its frames stay where its session sees them.
    *("RenderDocument", "ProactivelySwapBrowsingInstance", "IsolateSandboxedIframes", "SpareRendererForSitePerProcess"),
    *("Prerender2", "BackForwardCache"),
    # A streamed script is parsed anew, even if this renderer compiled it for the previous page.
    "ScriptStreaming",
]
_ENABLED = ["MemoryCacheStrongReference", "NetworkServiceInProcess2", "CDPScreenshotNewSurface"]
# A page lives for a fraction of a second: too short for optimised code to pay, or for most garbage to need collecting.
_V8 = [
    "--no-turbofan",
    "--no-flush-bytecode",
    "--min-semi-space-size=16",
    f"--max-old-space-size={PAGE_HEAP_MEGABYTES}",
]


def images_are_off(settings: Settings) -> bool:
    """A remote browser keeps its own flags, so there each image request is answered with a stand-in instead."""
    return not (settings.options.takes_pictures or settings.options.browser_url)


def crawl_flags(settings: Settings) -> list[str]:
    # To Chromium, a document that we hand over comes from nowhere, so it would keep it from its own local server.
    disabled = _DISABLED if settings.refuse_private else [*_DISABLED, "LocalNetworkAccessChecks"]
    # Only in auto mode does an app run long enough to gain from the quicker of the two optimisers.
    v8 = _V8 if settings.options.mode == "auto" else [*_V8, "--no-maglev"]
    return [
        f"--disable-features={','.join(disabled)}",
        f"--enable-features={','.join(_ENABLED)}",
        f"--js-flags={' '.join(v8)}",
        "--disable-site-isolation-trials",
        "--block-new-web-contents",
        "--disable-gpu",
        "--mute-audio",
        *(["--blink-settings=imagesEnabled=false"] if images_are_off(settings) else []),
    ]
