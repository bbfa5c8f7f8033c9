import pytest

from render_crawler._model.loading import Job
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import Action, PageRequest, RequestRules

PAGE = "https://shop.test/"


def action_for(url, resource_type, *, plain, **options):
    settings = Settings(Options(**options), seeds=(PAGE,))
    request = PageRequest(url, resource_type, "GET", {})
    return RequestRules(settings, plain=plain).decide(request, Job(url=PAGE), clicking=False).action


@pytest.mark.parametrize(
    ("url", "options", "expected"),
    [
        ("https://store.test/embed", {}, Action.SEND),
        ("https://store.test/embed", {"include": ("shop",)}, Action.SEND),
        ("https://store.test/embed", {"exclude": ("embed$",)}, Action.STUB),
        ("https://store.test/embed?utm_source=shop", {"exclude": ("embed$",)}, Action.STUB),
        ("https://store.test/embed", {"block": ("store",)}, Action.REFUSE),
        ("https://td.doubleclick.net/frame", {}, Action.STUB),
        ("https://login.test/logout", {"header": ("Cookie: id=1",)}, Action.REFUSE),
    ],
)
def test_a_frame_from_another_origin_loads_in_plain_mode_unless_a_rule_refuses_it(url, options, expected):
    assert action_for(url, "Document", plain=True, **options) is expected


def test_a_frame_from_another_origin_does_not_load_in_a_fast_tab():
    assert action_for("https://store.test/embed", "Document", plain=False) is Action.STUB


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    "url",
    [
        "https://www.google-analytics.com/analytics.js",
        "https://static.hotjar.com/c/hotjar-1.js?sv=6",
        "https://analytics.tiktok.com/i18n/pixel/events.js?sdkid=1&lib=ttq",
        "https://www.clarity.ms/tag/abc?ref=gtm",
        "https://stats.g.doubleclick.net/dc.js",
        "https://shop.test/matomo.php",
    ],
)
def test_an_analytics_library_loads(url, plain):
    assert action_for(url, "Script", plain=plain) is Action.SEND


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("resource_type", ["Script", "Image", "XHR", "Document"])
@pytest.mark.parametrize(
    "url",
    [
        "https://www.google-analytics.com/j/collect?v=1&t=pageview",
        "https://www.google-analytics.com/collect?v=1",
        "https://mc.yandex.ru/watch/1?callback=done",
        "https://hm.baidu.com/hit.js?u=https%3A%2F%2Fshop.test%2F",
        "https://bam.nr-data.net/1/key",
        "https://googleads.g.doubleclick.net/pagead/viewthroughconversion/1/?random=2",
        "https://www.google.co.uk/ads/ga-audiences?t=sr",
        "https://www.facebook.com/tr/?id=1",
        "https://metrics.shop.test/b/ss/shop/1/JS-2?AQB=1",
        "https://shop.test/matomo.php?idsite=1&rec=1",
    ],
)
def test_a_report_is_not_sent_in_any_form(url, resource_type, plain):
    assert action_for(url, resource_type, plain=plain) is Action.STUB


def test_the_library_of_an_ad_network_loads_only_in_plain_mode():
    url = "https://securepubads.g.doubleclick.net/tag/js/gpt.js"

    assert [action_for(url, "Script", plain=plain) for plain in (False, True)] == [Action.STUB, Action.SEND]


def test_an_unlisted_pixel_is_known_by_the_page_address_that_it_reports():
    pixel = "https://stats.test/hit.gif?page=https%3A%2F%2Fshop.test%2F"
    photo = "https://shop.test/resize?url=https%3A%2F%2Fshop.test%2Fphoto.jpg"

    assert [action_for(url, "Image", plain=True) for url in (pixel, photo)] == [Action.STUB, Action.SEND]
