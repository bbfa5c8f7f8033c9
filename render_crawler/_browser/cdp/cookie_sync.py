"""Keeps the browser's cookies in step with those of the crawl's own requests."""

import asyncio

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.cookies import cookie_from_cdp, cookie_to_cdp
from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._http.cookies import CookieJar, CookieKey, cookie_key
from render_crawler._model.cookie import Cookie

# An expiry time that deletes a cookie. The browser would take zero for "no expiry".
_LONG_AGO = 1.0


class CookieSync:
    def __init__(self, connection: Connection, context_id: str, jar: CookieJar) -> None:
        self._connection = connection
        self._context_id = context_id
        self._jar = jar
        # The jar adds each of its changes to this.
        self._unsent = jar.subscribe()
        self._unsent |= {cookie_key(cookie): cookie for cookie in jar.all()}
        # What the browser held when we last looked, and what we have set since.
        self._in_browser: dict[CookieKey, Cookie] = {}
        self._lock = asyncio.Lock()

    async def copy_to_browser(self) -> None:
        """Hands over what our own requests have received."""
        async with self._lock:
            cookies = list(self._unsent.values())
            if not cookies:
                return
            if not await self._set_in_browser(cookies):
                # A single cookie that the browser rejects makes it refuse them all.
                for cookie in cookies:
                    await self._set_in_browser([cookie])
            # They count as sent only now, since this visit may have been cancelled and newer values may have come.
            for cookie in cookies:
                if self._unsent.get(cookie_key(cookie)) is cookie:
                    del self._unsent[cookie_key(cookie)]

    async def copy_from_browser(self) -> bool:
        """Takes over what pages have set or removed. True if that changed any value in the jar."""
        async with self._lock:
            answer = await self._connection.send("Storage.getCookies", {"browserContextId": self._context_id})
            before = self._in_browser
            self._in_browser = {cookie_key(cookie): cookie for cookie in map(cookie_from_cdp, answer["cookies"])}
            jar_changed = False
            for cookie in _changes(before, self._in_browser):
                # A value that the browser has not been given yet is the newer one.
                if cookie_key(cookie) in self._unsent:
                    continue
                if self._jar.put(cookie, self._unsent):
                    jar_changed = True
            return jar_changed

    async def _set_in_browser(self, cookies: list[Cookie]) -> bool:
        """False if the browser refuses them."""
        params = {"browserContextId": self._context_id, "cookies": [cookie_to_cdp(cookie) for cookie in cookies]}
        try:
            await self._connection.send("Storage.setCookies", params)
        except ProtocolError:
            return False
        for cookie in cookies:
            # The absence of such a cookie must not be taken for a page having removed it.
            silently_dropped = cookie.same_site == "None" and not cookie.secure
            if not silently_dropped:
                self._in_browser[cookie_key(cookie)] = cookie
        return True


def _changes(before: dict[CookieKey, Cookie], after: dict[CookieKey, Cookie]) -> list[Cookie]:
    """A cookie that was removed is given as an expired one."""
    changes = []
    for key, cookie in after.items():
        if key not in before or before[key].value != cookie.value:
            changes.append(cookie)
    for key, cookie in before.items():
        if key not in after:
            changes.append(Cookie(cookie.name, "", cookie.domain, cookie.path, expires=_LONG_AGO))
    return changes
