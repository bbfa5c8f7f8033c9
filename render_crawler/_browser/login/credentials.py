"""Keeps a password out of messages and out of the saved state."""

import base64
import json
import re
from typing import Any
from urllib.parse import quote, quote_plus

# A shorter password may occur in a session id by chance, so it counts only as a whole word.
_UNMISTAKABLE_LENGTH = 8


class Credentials:
    def __init__(self, username: str, password: str) -> None:
        self.username = username
        self.password = password
        self._pattern = _pattern_for(username, password)

    def occurs_in(self, text: str) -> bool:
        """True if the text holds the password. One that is also the user name is no secret, and sites store that."""
        return self.password != self.username and self._pattern.search(text) is not None

    def hidden_in(self, message: str) -> str:
        """A site's error text may quote what was typed."""
        return re.sub(self._pattern.pattern, "***", message, flags=re.IGNORECASE)

    def removed_from(self, state: Any) -> Any:
        """The state without the cookies, items and records in which the site has kept the password."""
        origins = [
            {
                **origin,
                "localStorage": self._without_password(origin["localStorage"]),
                "indexedDB": [self._clean_database(database) for database in origin.get("indexedDB", [])],
            }
            for origin in state["origins"]
        ]
        return {**state, "cookies": self._without_password(state["cookies"]), "origins": origins}

    def _clean_database(self, database: Any) -> Any:
        stores = [{**store, "records": self._without_password(store["records"])} for store in database["stores"]]
        return {**database, "stores": stores}

    def _without_password(self, entries: list[Any]) -> list[Any]:
        return [entry for entry in entries if not any(map(self.occurs_in, _values_of(entry)))]


def _values_of(entry: dict[str, object]) -> list[str]:
    """Those of a cookie, a stored item or a database record, as text."""
    values = [entry[key] for key in ("value", "valueEncoded", "key", "keyEncoded") if key in entry]
    return [value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values]


def _pattern_for(username: str, password: str) -> re.Pattern[str]:
    """The password as typed, and as addresses, JSON and basic authentication spell it."""
    spellings = {
        password,
        # As a page shows it.
        " ".join(password.split()) or password,
        quote(password, safe=""),
        quote(password, safe="!'()*"),
        quote_plus(password, safe="*"),
        json.dumps(password)[1:-1],
        json.dumps(password, ensure_ascii=False)[1:-1],
        *(base64.b64encode(text.encode()).decode().rstrip("=") for text in (password, f"{username}:{password}")),
    }
    alternatives = [_as_word_if_short(spelling) for spelling in sorted(spellings, key=len, reverse=True)]
    return re.compile("|".join(alternatives))


def _as_word_if_short(spelling: str) -> str:
    if len(spelling) >= _UNMISTAKABLE_LENGTH:
        return re.escape(spelling)
    # The end of an escape such as %22 is the end of a word too.
    return rf"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{{2}})){re.escape(spelling)}(?![A-Za-z0-9])"
