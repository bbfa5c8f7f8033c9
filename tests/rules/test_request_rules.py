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
