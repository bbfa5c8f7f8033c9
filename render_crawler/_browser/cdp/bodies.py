"""Bodies in the forms that CDP gives them, and which of them can be waited for."""

import base64
import re

from render_crawler._browser.cdp.protocol import Json

# No longer true of a body that has been read, and is handed to a tab.
TRANSPORT_HEADERS = ("content-encoding", "content-length", "transfer-encoding")
# A body of any other media type may be a stream, unless its length is stated.
TYPE_THAT_ENDS = re.compile(r"[/+](json|xml|html|javascript)$")


def response_body(content: Json) -> bytes:
    """Takes the answer of a `getResponseBody` command."""
    text: str = content["body"]
    return base64.b64decode(text) if content["base64Encoded"] else text.encode(errors="replace")


def request_body(request: Json) -> bytes:
    """Takes CDP's `Request`."""
    return b"".join(base64.b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
