"""The cookies of a tab's context. The browser is spoken to only when they differ from what it is known to hold."""

from render_crawler._browser.cdp.context import Context
from render_crawler._http.cookies import CookieKey, cookie_key
from render_crawler._model.cookie import Cookie

# Some sites name a cookie anew for each page.
_REMEMBERED_KEYS = 2000


class TabCookies:
    def __init__(self, context: Context) -> None:
        self._context = context
        # None while it is not known.
        self.held: tuple[Cookie, ...] | None = ()
        # Whether the browser took each cookie, the first time that it was given one with that key.
        self._accepted: dict[CookieKey, bool] = {}

    async def replace(self, cookies: tuple[Cookie, ...]) -> None:
        if cookies == self.held:
            return
        self.held = None
        await self._context.set_cookies(cookies)
        keys = {cookie_key(cookie) for cookie in cookies}
        if not keys <= self._accepted.keys():
            if len(self._accepted) > _REMEMBERED_KEYS:
                self._accepted.clear()
            in_browser = {cookie_key(cookie) for cookie in await self._context.cookies()}
            self._accepted |= {key: key in in_browser for key in keys}
        self.held = cookies

    async def read(self, given: tuple[Cookie, ...]) -> tuple[Cookie, ...]:
        """What has become of the cookies that were `given`, in their order, and then the new ones."""
        in_browser = {cookie_key(cookie): cookie for cookie in await self._context.cookies()}
        cookies = []
        for cookie in given:
            key = cookie_key(cookie)
            if key in in_browser:
                current = in_browser.pop(key)
                # The one that was given knows in which encoding it came.
                cookies.append(cookie if cookie == current else current)
            elif not self._accepted.get(key, True):
                # Its absence must not be taken for the page having removed it.
                cookies.append(cookie)
        self.held = (*cookies, *in_browser.values())
        return self.held
