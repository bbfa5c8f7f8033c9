import pytest
from reports.logs import facts

from render_crawler._policy.sign_in import is_sign_in_page

SIGN_IN_ADDRESSES = """/login /log-in/ /Account/LogOn /signon /users/sign_in /wp-login.php /user_login /login_form
    /wiki/Special:UserLogin /oauth2/start /oauth/authorize /saml /saml2/idp /sso /auth/ /oidc/begin /session/new
    /#/login /login?next=/a /doku.php?do=login /index.php?route=account%2Flogin
    https://login.shop.test/ https://sso.shop.test/start https://shop-auth.test/""".split()
OTHER_ADDRESSES = """/ /authors /AUTHORS /author/ann /authority /blog/lesson /espresso /blogin /catalog-in-print
    /design-in-wood /DesignInWood /signing /samlet /sessions/newest /search?q=login /?from=/login
    https://authors.shop.test/ https://blog.info/""".split()


def absolute(address):
    return f"https://shop.test{address}" if address.startswith("/") else address


@pytest.mark.parametrize("address", SIGN_IN_ADDRESSES)
def test_a_redirect_to_a_sign_in_page_is_no_soft_404(new_log, address):
    log = new_log().probe(status=302, redirect_to=address).page("/", "/account").redirect("/account", address)

    assert is_sign_in_page(absolute(address))
    assert log.found("soft_404") == {}


@pytest.mark.parametrize("address", OTHER_ADDRESSES)
def test_a_redirect_to_any_other_catch_all_is_one(new_log, address):
    log = new_log().probe(status=302, redirect_to=address).page("/", "/account").redirect("/account", address)

    assert not is_sign_in_page(absolute(address))
    assert list(log.found("soft_404")) == ["/account"]


def test_an_app_that_moves_to_its_sign_in_view_has_no_soft_404(new_log):
    form = {"status": 200, "final_url": "/users/sign_in", "view_hash": "form", "live": facts("form", h1="Welcome")}

    assert new_log().probe(**form).page("/", "/account").page("/account", **form).found("soft_404") == {}


def test_the_sites_own_host_name_hides_no_soft_404(new_log):
    log = new_log(origin="https://docs.auth.test").probe(status=302, redirect_to="/")

    assert list(log.page("/", "/old").redirect("/old", "/").found("soft_404")) == ["/old"]


def test_no_address_is_no_sign_in_page():
    assert not is_sign_in_page("")
