"""Which origins get the user's headers and passwords, and how those join a request's own headers."""

import base64
from collections.abc import Collection, Mapping

from render_crawler._model.loading import Secrets
from render_crawler._model.settings import Settings
from render_crawler._urls.domains import same_site
from render_crawler._urls.parts import origin_of


class SecretHeaders:
    """Secrets are for the start origins. They move with one that redirects to https or www, and nowhere else."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._given_origins = {origin_of(seed) for seed in settings.seeds}
        self._by_origin: Secrets = {}
        self._origins_seen = 0

    def for_origins(self, start_origins: Collection[str]) -> Secrets:
        """`start_origins` only ever grows, so the answer is kept until it does."""
        if self._settings.signed_in and len(start_origins) != self._origins_seen:
            self._origins_seen = len(start_origins)
            self._by_origin = {
                origin: self._headers_given_for(given)
                for origin in start_origins
                if (given := self._given_origin_behind(origin))
            }
        return self._by_origin

    def _given_origin_behind(self, origin: str) -> str | None:
        if origin in self._given_origins:
            return origin
        for given in self._given_origins:
            loses_encryption = given.startswith("https:") and origin.startswith("http:")
            if same_site(given, origin) and not loses_encryption:
                return given
        return None

    def _headers_given_for(self, origin: str) -> dict[str, str]:
        headers = {name.title(): value for name, value in self._settings.supplied_headers}
        if login := self._settings.logins.get(origin):
            user, _, password = login.partition(":")
            credentials = base64.b64encode(f"{user}:{password}".encode()).decode()
            headers.setdefault("Authorization", f"Basic {credentials}")
        return headers


def login_among(secrets: Mapping[str, str]) -> tuple[str, str] | None:
    """The user name and the password in one origin's secret headers."""
    scheme, _, credentials = secrets.get("Authorization", "").partition(" ")
    if scheme != "Basic":
        return None
    try:
        user, _, password = base64.b64decode(credentials).decode().partition(":")
    except ValueError:
        return None
    return user, password


def with_secrets(headers: Mapping[str, str], secrets: Mapping[str, str]) -> dict[str, str]:
    """`headers` has lower-case names. Cookies are joined, and a token that an app sends itself is kept."""
    joined = dict(headers)
    for name, value in secrets.items():
        joined[name.lower()] = value
    if "authorization" in headers:
        joined["authorization"] = headers["authorization"]
    if headers.get("cookie") and "Cookie" in secrets:
        joined["cookie"] = _joined_cookies(secrets["Cookie"], headers["cookie"])
    return joined


def _joined_cookies(given: str, from_site: str) -> str:
    """A cookie that the site has set, as when it renews a session, replaces the user's of the same name."""
    renewed_names = {_cookie_name(cookie) for cookie in from_site.split(";")}
    kept = [cookie.strip() for cookie in given.split(";") if _cookie_name(cookie) not in renewed_names]
    return "; ".join([*filter(None, kept), from_site])


def _cookie_name(cookie: str) -> str:
    name, _, _value = cookie.partition("=")
    return name.strip()
