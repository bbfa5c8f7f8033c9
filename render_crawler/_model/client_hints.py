"""What a user agent says of the browser, in the forms of `navigator.userAgentData` and the Sec-CH-UA headers."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self


class Brand(NamedTuple):
    name: str
    full_version: str

    @property
    def major_version(self) -> str:
        return self.full_version.partition(".")[0]


class Platform(NamedTuple):
    # What a user agent on this platform holds.
    token: str
    name: str
    # The value of `navigator.platform`.
    legacy_name: str


_LINUX = Platform("Linux", "Linux", "Linux x86_64")
# The first that matches counts, since Android also says "Linux", and iOS "Mac OS X".
_PLATFORMS = (
    Platform("Android", "Android", "Linux armv81"),
    Platform("iPhone", "iOS", "iPhone"),
    Platform("iPad", "iOS", "iPad"),
    Platform("Windows", "Windows", "Win32"),
    Platform("Macintosh", "macOS", "MacIntel"),
    Platform("CrOS", "Chrome OS", "Linux x86_64"),
)
# As in `Chrome/150.0.0.0`.
_PRODUCT = re.compile(r"(?P<name>[\w.-]+)/(?P<version>\d[\d.]*)", re.ASCII)
_BRAND_BY_CHROMIUM_PRODUCT = {"Chrome": "Chromium", "Edg": "Microsoft Edge", "OPR": "Opera"}
# Chromium always lists a made-up brand, so that sites do not come to rely on a fixed list.
_MADE_UP_BRAND = Brand("Not:A-Brand", "8.0.0.0")


@dataclass(frozen=True)
class ClientHints:
    brands: tuple[Brand, ...]
    platform: Platform
    mobile: bool

    @classmethod
    def of(cls, user_agent: str, *, is_mobile: bool) -> Self:
        platform = next((platform for platform in _PLATFORMS if platform.token in user_agent), _LINUX)
        return cls((*_brands_in(user_agent), _MADE_UP_BRAND), platform, is_mobile or "Mobile" in user_agent)

    def headers(self) -> dict[str, str]:
        """Those that Chromium sends unasked, to https and loopback addresses."""
        return {
            "Sec-CH-UA": ", ".join(f'"{brand.name}";v="{brand.major_version}"' for brand in self.brands),
            "Sec-CH-UA-Mobile": "?1" if self.mobile else "?0",
            "Sec-CH-UA-Platform": f'"{self.platform.name}"',
        }


def _brands_in(user_agent: str) -> list[Brand]:
    products = [Brand(match["name"], match["version"]) for match in _PRODUCT.finditer(user_agent)]
    chromium_brands = [
        Brand(_BRAND_BY_CHROMIUM_PRODUCT[product.name], product.full_version)
        for product in products
        if product.name in _BRAND_BY_CHROMIUM_PRODUCT
    ]
    # Other browsers and bots put their own name last.
    return chromium_brands or products[-1:]
