import pytest

from render_crawler._model.options import Options
from render_crawler._model.settings import Settings
from render_crawler._policy.renewals import has_sign_in, renews_sign_in


@pytest.mark.parametrize(
    ("name", "value", "was_supplied", "http_only", "renews"),
    [
        ("sid", "2", True, False, True),
        ("member", "b81f", True, False, True),
        ("member", "new", True, True, True),
        ("golang_session", "new", True, False, True),
        ("csrftoken", "new", True, False, True),
        ("PHPSESSID", "8f1c", False, True, True),
        ("accessToken", "ey.8f1c", False, False, True),
        ("lang", "es", True, True, False),
        ("NEXT_LOCALE", "es-419", True, False, False),
        ("ui", "dark", True, False, False),
        ("store_id", "42", True, False, False),
        ("session_lang", "es", False, False, False),
        ("cart_token", "8f1c", False, True, False),
        ("pageToken", "8f1c", False, False, False),
        ("auth_state_17", "8f1c", False, True, False),
        ("lastAuthor", "Jane Doe", False, False, False),
    ],
)
def test_what_renews_a_sign_in(name, value, was_supplied, http_only, renews):
    assert renews_sign_in(name, value, was_supplied=was_supplied, http_only=http_only) == renews


@pytest.mark.parametrize(
    ("header", "signs_in"),
    [("Cookie: a=1", True), ("authorization: Bearer x", True), ("X-Api-Key: x", True), ("Accept-Language: de", False)],
)
def test_which_headers_are_a_sign_in(header, signs_in):
    assert has_sign_in(Settings(Options(header=(header,)), ())) == signs_in
