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
]
# A page lives for a fraction of a second: too short for optimised code to pay, or for most garbage to need collecting.
_V8 = [
    "--no-turbofan",
    "--no-maglev",
    "--no-flush-bytecode",
    "--min-semi-space-size=32",
    f"--max-old-space-size={PAGE_HEAP_MEGABYTES}",
]


def crawl_flags(settings: Settings) -> list[str]:
    # To Chromium, a document that we hand over comes from nowhere, so it would keep it from its own local server.
    disabled = _DISABLED if settings.refuse_private else [*_DISABLED, "LocalNetworkAccessChecks"]
    return [
        f"--disable-features={','.join(disabled)}",
        f"--js-flags={' '.join(_V8)}",
        "--disable-site-isolation-trials",
        "--block-new-web-contents",
        "--disable-gpu",
        "--mute-audio",
    ]
