"""Which origins' certificates the browser trusts. `_browser/network/system_trust.py` says why that matters."""

import asyncio
from collections import defaultdict

from render_crawler._http.cookies import CookieJar
from render_crawler._http.request import Purpose, Request
from render_crawler._http.sender import Sender
from render_crawler._model.loading import Failure

_UNKNOWN_ISSUER = "ERR_CERT_AUTHORITY_INVALID"


class BrowserTrust:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._proven_origins: set[str] = set()
        self._origins_with_unknown_issuer: set[str] = set()
        # An origin's requests tend to fail together, and one trial is enough for them all.
        self._trial_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @property
    def has_unknown_issuers(self) -> bool:
        return bool(self._origins_with_unknown_issuer)

    def is_proven(self, origin: str) -> bool:
        return origin in self._proven_origins

    def note_answer(self, origin: str) -> None:
        self._proven_origins.add(origin)

    async def issuer_is_unknown(self, origin: str) -> bool:
        """For an origin at which a request of the browser's has failed, since a tab does not say why in time."""
        async with self._trial_locks[origin]:
            if origin not in self._origins_with_unknown_issuer and not self.is_proven(origin):
                await self._try(origin)
        return origin in self._origins_with_unknown_issuer

    async def _try(self, origin: str) -> None:
        trial = Request(f"{origin}/robots.txt", Purpose.BROWSER_TRIAL, method="HEAD", jar=CookieJar())
        result = await self._sender.send(trial)
        if isinstance(result, Failure) and _UNKNOWN_ISSUER in result.detail:
            self._origins_with_unknown_issuer.add(origin)
        else:
            self._proven_origins.add(origin)
