"""Without --allow-private, nothing reaches `site`, which is on loopback."""

from pathlib import Path

import pytest
import pytest_asyncio
from mcp_server.connection import running_server
from support.site import api, html, one_after_another, redirect

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(tmp_path_factory, environment):
    arguments = [str(Path(__file__).with_name("with_a_public_site.py")), "mcp"]
    async with running_server(arguments, tmp_path_factory.mktemp("mcp"), environment) as running:
        yield running


@pytest.fixture
def public_site(new_site):
    return new_site(host="127.0.0.2")


@pytest.mark.parametrize("tool", ["get_page", "inspect_page", "crawl_site"])
async def test_a_private_url_is_refused(server, site, tool):
    for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]", "inside.test", "ann:pw@127.0.0.1"):
        assert "--allow-private" in await server.error(tool, url=site.url().replace("127.0.0.1", host))
    assert site.visits == []


async def test_a_name_that_turns_private_after_the_first_lookup_is_refused(server, site):
    assert "--allow-private" in await server.error("crawl_site", url=site.url().replace("127.0.0.1", "turning.test"))
    assert site.visits == []


async def test_a_public_page_cannot_redirect_there(server, site, public_site):
    public_site["/by-address"] = redirect(site.url())
    public_site["/by-name"] = redirect(site.url().replace("127.0.0.1", "inside.test"))
    public_site["/by-script"] = html(script=f"location = '{site.url()}'")

    for path in ("/by-address", "/by-name", "/by-script"):
        assert "--allow-private" in await server.error("get_page", url=public_site.url(path))
    assert site.visits == []


async def test_the_second_request_for_a_text_cannot_be_sent_there(server, site, public_site):
    public_site["/data"] = one_after_another(api({}), redirect(site.url()))

    assert "gave no text when it was asked again" in await server.error("get_page", url=public_site.url("/data"))
    assert site.visits == []


async def test_a_public_page_cannot_make_requests_there(server, site, public_site):
    public_site["/hop"] = redirect(site.url("/redirected"))
    public_site["/"] = html(
        body=f"<p>Public text</p><iframe src={site.url('/frame')}></iframe><script src={site.url('/a.js')}></script>",
        script=f"for (const url of {[site.url('/data'), '/hop']}) fetch(url, {{ mode: 'no-cors' }}).catch(() => 0);"
        f"new WebSocket('{site.url('/socket').replace('http', 'ws')}')",
    )

    assert "Public text" in await server.ask("get_page", url=public_site.url())
    assert public_site.asked("/hop") and site.visits == []
