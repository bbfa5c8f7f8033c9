"""The crawl's own browser context: its proxy, its permissions, and its cookies, kept in step with our requests'."""

import asyncio
from contextlib import suppress
from typing import Self

from render_crawler._browser.cdp.protocol import Connection, Json, ProtocolError
from render_crawler._http.cookies import Key, key_of
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.network import Proxies
from render_crawler._model.redaction import without_secrets
from render_crawler._model.settings import Cookie, Settings

# Chromium has split and renamed this permission over time.
_LOCAL_NETWORK = ("local-network-access", "local-network", "loopback-network")


class Context:
    def __init__(self, connection: Connection, name: str, fetcher: Fetcher) -> None:
        self.connection, self.name, self._jar = connection, name, fetcher.jar
        self._unsent = fetcher.jar.subscribe()
        self._unsent |= {key_of(cookie): cookie for cookie in fetcher.jar.all()}
        self._held: dict[Key, Cookie] = {}
        self._cookie_lock = asyncio.Lock()

    @classmethod
    async def create(cls, connection: Connection, settings: Settings, fetcher: Fetcher) -> Self:
        params = {"disposeOnDetach": True, **_proxy_params(fetcher.proxies, settings)}
        name = (await connection.send("Target.createBrowserContext", params))["browserContextId"]
        connection.post("Browser.setDownloadBehavior", {"behavior": "deny", "browserContextId": name})
        if settings.options.browser_url and not settings.refuse_private:
            for permission in _LOCAL_NETWORK:
                grant = {"permission": {"name": permission}, "setting": "granted", "browserContextId": name}
                with suppress(ProtocolError):
                    await connection.send("Browser.setPermission", grant)
        return cls(connection, name, fetcher)

    async def dispose(self) -> None:
        await self.connection.send("Target.disposeBrowserContext", {"browserContextId": self.name})

    async def give_cookies(self) -> None:
        """Hand over what our own requests have received."""
        async with self._cookie_lock:
            cookies = list(self._unsent.values())
            if cookies and not await self._set(cookies):
                # One that the browser dislikes makes it refuse them all.
                for cookie in cookies:
                    await self._set([cookie])
            # Only now, since this visit may have been cancelled and newer values may have come.
            for cookie in cookies:
                if self._unsent.get(key_of(cookie)) is cookie:
                    del self._unsent[key_of(cookie)]

    async def take_cookies(self) -> bool:
        """Take over what pages have set or removed. True if there was any such change."""
        async with self._cookie_lock:
            answer = await self.connection.send("Storage.getCookies", {"browserContextId": self.name})
            before, self._held = self._held, {key_of(c): c for c in map(_from_browser, answer["cookies"])}
            changed = [c for key, c in self._held.items() if key not in before or before[key].value != c.value]
            removed = [Cookie(key[2], "", key[0], key[1], expires=1.0) for key in before.keys() - self._held.keys()]
            news = [self._jar.put(c, self._unsent) for c in changed + removed if key_of(c) not in self._unsent]
            return any(news)

    async def _set(self, cookies: list[Cookie]) -> bool:
        params = {"browserContextId": self.name, "cookies": [_to_browser(cookie) for cookie in cookies]}
        try:
            await self.connection.send("Storage.setCookies", params)
        except ProtocolError:
            return False
        self._held |= {key_of(cookie): cookie for cookie in cookies if cookie.same_site != "None" or cookie.secure}
        return True


def _proxy_params(proxies: Proxies, settings: Settings) -> Json:
    if not proxies.by_scheme:
        return {}
    servers = ";".join(f"{scheme}={without_secrets(address)}" for scheme, address in proxies.by_scheme.items())
    bypassed = [form for name in proxies.bypassed for form in (name, f"*.{name.lstrip('*.')}")]
    if proxies.carries_loopback:
        bypassed = ["<-loopback>", *([settings.folder_server.local_origin] if settings.folder_server else [])]
    return {"proxyServer": servers, "proxyBypassList": ",".join(bypassed)}


def _to_browser(cookie: Cookie) -> Json:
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


def _from_browser(fields: Json) -> Cookie:
    expires = None if fields.get("session") else fields["expires"]
    basics = (fields[name] for name in ("name", "value", "domain", "path"))
    return Cookie(*basics, expires, fields["secure"], fields["httpOnly"], fields.get("sameSite"))  # type: ignore[call-arg]
