"""Analytics and ad endpoints, so that a crawl does not count as visits.

Tag managers are left out on purpose: sites use them to add content and links.
"""

from render_crawler._urls.parts import domains_of, host_of, path_of

# Each with its subdomains.
_DOMAINS = frozenset(
    """
    2mdn.net adform.net adnxs.com ads-twitter.com ads.linkedin.com adsafeprotected.com adsrvr.org
    amazon-adsystem.com analytics.google.com analytics.tiktok.com analytics.twitter.com api-js.mixpanel.com
    api.amplitude.com api.mixpanel.com api.segment.io api2.amplitude.com bat.bing.com casalemedia.com
    chartbeat.net clarity.ms cloudflareinsights.com criteo.com criteo.net ct.pinterest.com demdex.net
    doubleclick.net fullstory.com google-analytics.com googleadservices.com googlesyndication.com
    heapanalytics.com hm.baidu.com hotjar.com hotjar.io hs-analytics.net mc.yandex.ru moatads.com mouseflow.com
    nr-data.net openx.net outbrain.com pixel.wp.com pubmatic.com quantserve.com rubiconproject.com sc.omtrdc.net
    scorecardresearch.com stats.wp.com taboola.com tr.snapchat.com track.hubspot.com vitals.vercel-insights.com
    """.split()
)
# On these hosts, only one path and what lies below it.
_PATH_BY_HOST = {
    "www.facebook.com": "/tr",
    "plausible.io": "/api/event",
    "www.google.com": "/pagead",
}
# How the paths of collectors end that sites run under their own name.
_FIRST_PARTY_ENDINGS = (
    "/matomo.php",
    "/piwik.php",
    "/g/collect",
    "/cdn-cgi/rum",
    "/_vercel/insights/view",
    "/_vercel/insights/event",
)


def is_tracker(url: str) -> bool:
    host = host_of(url)
    if _DOMAINS.intersection(domains_of(host)):
        return True
    path = path_of(url)
    endpoint = _PATH_BY_HOST.get(host)
    if endpoint and f"{path}/".startswith(f"{endpoint}/"):
        return True
    return path.endswith(_FIRST_PARTY_ENDINGS)
