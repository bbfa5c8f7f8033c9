"""With this folder on PYTHONPATH, a crawl has no pipe of its own, and its browser lacks `Target.sendMessageToTarget`.

The call is renamed on its way, so the refusal is Chromium's own. To run any tests on Playwright's pages:

    PYTHONPATH=$PWD/tests/browser/without_relay .venv/bin/pytest tests/browser
"""

from playwright.async_api import CDPSession

from render_crawler._browser.process import chromium

_real_send = CDPSession.send


async def send_without_relay(session, method, params=None):
    if method == "Target.sendMessageToTarget":
        method = "Target.removedMethod"
    return await _real_send(session, method, params)


if __name__ == "sitecustomize":
    chromium.HAS_OWN_PIPE = False
    CDPSession.send = send_without_relay
