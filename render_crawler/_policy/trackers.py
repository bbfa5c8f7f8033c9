"""Analytics and ad endpoints, so that a crawl does not count as visits.

An analytics library loads, because pages call it and wait for it. What it reports is never sent.
Tag managers are left out on purpose: sites use them to add content and links.
"""

import re
from functools import lru_cache
from urllib.parse import parse_qsl

from render_crawler._urls.parts import domains_of, host_of, path_of, without_route

# In these three, each domain stands for its subdomains too.
_COLLECTORS = frozenset(
    """
    2o7.net ads.linkedin.com analytics.google.com analytics.twitter.com api-eu.mixpanel.com api-gateway.umami.dev
    api-in.mixpanel.com api-js.mixpanel.com api.amplitude.com api.eu.amplitude.com api.mixpanel.com api.segment.io
    api2.amplitude.com c.bing.com c.statcounter.com chartbeat.net data.adobedc.net demdex.net
    events.eu1.segmentapis.com heap-api.com nr-data.net pixel.quantcount.com pixel.wp.com
    queue.simpleanalyticscdn.com sc.omtrdc.net tr.snapchat.com tr6.snapchat.com track-eu1.hubspot.com
    track.hubspot.com
    """.split()
)
# These serve a library, and collect what it reports.
_ANALYTICS = frozenset(
    """
    ads-twitter.com analytics.tiktok.com bat.bing.com bat.bing.net cdn.usefathom.com clarity.ms cloudflareinsights.com
    ct.pinterest.com fullstory.com google-analytics.com googleadservices.com heapanalytics.com hm.baidu.com hotjar.com
    hotjar.io hs-analytics.net mc.yandex.com mc.yandex.ru mouseflow.com quantserve.com scorecardresearch.com
    stats.g.doubleclick.net stats.wp.com vitals.vercel-insights.com
    """.split()
)
# Their libraries are large and few pages depend on them, so they load only in plain mode.
AD_NETWORKS = frozenset(
    """
    2mdn.net adform.net adnxs.com adsafeprotected.com adsrvr.org adtrafficquality.google amazon-adsystem.com
    casalemedia.com criteo.com criteo.net doubleclick.net googlesyndication.com moatads.com openx.net outbrain.com
    pubmatic.com rubiconproject.com taboola.com
    """.split()
)
TRACKER_DOMAINS = _COLLECTORS | _ANALYTICS | AD_NETWORKS

# Collectors on hosts that serve other things too. Each is matched against the host and the path.
_COLLECTOR_PATHS = re.compile(
    r"""
    (
        www\.facebook\.com / (tr | privacy_sandbox/pixel)
        | www\.google(\.\w{2,3}){1,2} / (pagead | ccm/collect | rmkt/collect | ads/ga-audiences)
        | www\.googletagmanager\.com / (a | td)
        | t\.co / (1/)? i/adsct
        | plausible\.io / api/event
        | cloud\.umami\.is / api/send
        | [\w-]+\.goatcounter\.com / count
        | [\w.]+\.posthog\.com / (e | s | batch | i/v0/e)
        | [^/]+ / b/ss                      # Adobe Analytics, under a site's own name
    )
    (/ | $)
    """,
    re.VERBOSE,
)
# How the paths of collectors end that sites run under their own name.
_FIRST_PARTY_ENDINGS = (
    "/matomo.php",
    "/piwik.php",
    "/g/collect",
    "/__utm.gif",
    "/cdn-cgi/rum",
    "/com.snowplowanalytics.snowplow/tp2",
    "/_vercel/insights/view",
    "/_vercel/insights/event",
    "/_vercel/speed-insights/vitals",
)

_SCRIPT_ENDINGS = (".js", ".mjs")
# Enough for an account and a version, and too few for a report.
_MAX_LIBRARY_PARAMETERS = 2
_VERSION_PARAMETERS = frozenset({"v", "ver", "version", "ref"})
_REPORTING_PATH = re.compile(r"/(collect|track|event|hit|log|pixel|rum|view|watch)s?(/|$)|\.gif$")


@lru_cache(maxsize=1024)
def is_tracker(url: str) -> bool:
    host = host_of(url)
    if TRACKER_DOMAINS.intersection(domains_of(host)):
        return True
    path = path_of(url)
    return _COLLECTOR_PATHS.match(host + path) is not None or path.endswith(_FIRST_PARTY_ENDINGS)


def is_library(url: str, *, with_ad_networks: bool) -> bool:
    """Whether a tracker's script is code for the page to call, as opposed to a report sent through a script tag."""
    domains = set(domains_of(host_of(url)))
    is_ad_network = bool(domains & AD_NETWORKS) and not domains & _ANALYTICS
    if domains & _COLLECTORS or (is_ad_network and not with_ad_networks):
        return False
    names = [name for name, _value in _parameters_of(url)]
    path = path_of(url)
    if path.endswith(_SCRIPT_ENDINGS):
        return len(names) <= _MAX_LIBRARY_PARAMETERS
    return _VERSION_PARAMETERS.issuperset(names) and not _REPORTING_PATH.search(path)


def reports_page(url: str, page_url: str) -> bool:
    """Whether a parameter holds the page's own address, as in the pixel of nearly any analytics product."""
    page_address = without_route(page_url)
    return any(without_route(value) == page_address for _name, value in _parameters_of(url))


def _parameters_of(url: str) -> list[tuple[str, str]]:
    _address, _, query = without_route(url).partition("?")
    return parse_qsl(query, keep_blank_values=True)
