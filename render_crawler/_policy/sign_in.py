"""Recognises the address of a sign-in page."""

import re

_SIGN_IN_URL = re.compile(r"[/=._-](log[_-]?(in|on)|sign[_-]?in|sso|saml2?|oauth2?|auth(orize|enticate)?)\b", re.I)


def is_sign_in_page(url: str) -> bool:
    return _SIGN_IN_URL.search(url) is not None
