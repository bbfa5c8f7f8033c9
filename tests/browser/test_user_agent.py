"""What scripts and servers learn about the browser agrees with its user agent."""

import json

import pytest
from support.site import api, html

SEEN = """
const { brands, mobile, platform } = navigator.userAgentData, matches = query => matchMedia(query).matches;
document.title = JSON.stringify({
  hints: [brands[0].brand, brands[0].version, mobile, platform],
  system: [navigator.platform, /Android/.test(navigator.userAgent)],
  touch: [navigator.maxTouchPoints > 0, 'ontouchstart' in window, matches('(pointer: coarse)'), matches('(hover: none)')],
  narrow: screen.width < 500,
});
fetch('/api')
"""
EDGE = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/141.0.0.0 Safari/537.36 Edg/141.0.0.0"


@pytest.mark.parametrize(
    ("config", "hints", "system", "touch", "header"),
    [
        ("[browser]\nis_mobile = true", ["Chromium", "150", True, "Android"], ["Linux armv81", True], True, "?1"),
        (f'[crawl]\nuser_agent = "{EDGE}"', ["Chromium", "141", False, "Windows"], ["Win32", False], False, "?0"),
    ],
)
def test_hints_and_touch_follow_the_settings(site, crawl, tmp_path, config, hints, system, touch, header):
    (tmp_path / "c.toml").write_text(config)
    site |= {"/": html(script=SEEN), "/api": api()}

    seen = json.loads(crawl(config="c.toml").pages["/"].title)

    assert seen == {"hints": hints, "system": system, "touch": [touch] * 4, "narrow": touch}
    sent = site.asked("/api")[0].headers
    assert (sent["Sec-CH-UA-Mobile"], sent["Sec-CH-UA-Platform"]) == (header, f'"{hints[3]}"')
    assert f'"Chromium";v="{hints[1]}"' in sent["Sec-CH-UA"]
