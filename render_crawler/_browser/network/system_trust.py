"""Notices a server whose certificate the system may trust, though the browser does not.

On Linux, Chromium reads neither the system's trust store nor SSL_CERT_FILE, so it knows no company's own authority.
It cannot be told of one without also accepting forgeries. So our own client verifies the server, and makes the request.
"""

from render_crawler._browser.cdp.protocol import Json
from render_crawler._http.browser_trust import BrowserTrust
from render_crawler._urls.parts import origin_of, scheme_of

# What CDP calls every error that it has no name for, such as a bad certificate.
_UNNAMED_ERROR = "Failed"


class SystemTrust:
    """Each `event` is a response that the browser has paused."""

    def __init__(self, browser_trust: BrowserTrust, *, insecure: bool) -> None:
        self._browser_trust = browser_trust
        self._insecure = insecure

    def must_see_response(self, url: str) -> bool:
        """True until the browser has had an answer from the URL's origin."""
        return self._has_certificate_to_verify(url) and not self._browser_trust.is_proven(origin_of(url))

    def note_response(self, event: Json) -> None:
        url = event["request"]["url"]
        if "responseStatusCode" in event and self._has_certificate_to_verify(url):
            self._browser_trust.note_answer(origin_of(url))

    def may_be_certificate_error(self, event: Json) -> bool:
        has_unnamed_error = event.get("responseErrorReason") == _UNNAMED_ERROR
        return has_unnamed_error and self._has_certificate_to_verify(event["request"]["url"])

    async def issuer_is_unknown(self, event: Json) -> bool:
        return await self._browser_trust.issuer_is_unknown(origin_of(event["request"]["url"]))

    def _has_certificate_to_verify(self, url: str) -> bool:
        return not self._insecure and scheme_of(url) == "https"
