"""Analytics and ad endpoints, so that a crawl does not count as visits.

Tag managers are left out on purpose: sites use them to add content and links.
"""

import re

from render_crawler._urls.parts import host_of, path_of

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
_ENDPOINTS = {"www.facebook.com": "/tr", "plausible.io": "/api/event", "www.google.com": "/pagead"}
# Collectors that sites run under their own name.
_FIRST_PARTY = re.compile(r"/(matomo\.php|piwik\.php|g/collect|cdn-cgi/rum|_vercel/insights/(view|event))$")


def is_tracker(url: str) -> bool:
    host, path = host_of(url), path_of(url)
    labels = host.split(".")
    if any(".".join(labels[n:]) in _DOMAINS for n in range(len(labels) - 1)):
        return True
    return (host in _ENDPOINTS and f"{path}/".startswith(f"{_ENDPOINTS[host]}/")) or bool(_FIRST_PARTY.search(path))
