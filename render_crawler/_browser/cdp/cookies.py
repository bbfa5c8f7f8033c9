"""Cookies in the form that CDP gives and takes."""

from render_crawler._browser.cdp.protocol import Json
from render_crawler._model.cookie import Cookie


def cookie_to_cdp(cookie: Cookie) -> Json:
    fields = {
        "name": cookie.name,
        "value": cookie.value,
        "domain": cookie.domain,
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": cookie.http_only,
        "expires": cookie.expires,
        "sameSite": cookie.same_site,
    }
    return {name: value for name, value in fields.items() if value is not None}


def cookie_from_cdp(fields: Json) -> Cookie:
    return Cookie(
        name=fields["name"],
        value=fields["value"],
        domain=fields["domain"],
        path=fields["path"],
        expires=None if fields.get("session") else fields["expires"],
        secure=fields["secure"],
        http_only=fields["httpOnly"],
        same_site=fields.get("sameSite"),
    )
