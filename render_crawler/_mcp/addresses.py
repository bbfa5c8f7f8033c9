"""Turns the URL that an agent gives into a request, if the server may load it."""

from collections.abc import Mapping

from render_crawler._engine.single_run import Service
from render_crawler._http.network import Proxies, leads_to_private
from render_crawler._inputs.config import Config
from render_crawler._inputs.request import CrawlRequest, make_request
from render_crawler._inputs.typed_urls import without_password
from render_crawler._model.errors import InputError
from render_crawler._urls.parts import host_of, is_http
from render_crawler._urls.resolving import resolve


async def request_for(url: str, options: Mapping[str, object], service: Service) -> CrawlRequest:
    """No config file is read."""
    # The command line would take anything else for a folder or a file.
    absolute = resolve(url) if is_http(url.strip().lower()) else None
    if absolute is None:
        raise InputError(
            f"{without_password(url)!r} is not a web address. Give one that begins with http:// or https://."
        )
    request = make_request([absolute], options, Config())
    (start_url,) = request.targets.seeds
    # Only for the sake of a clear message. The run itself judges each address again as it connects.
    if service.refuse_private and await leads_to_private(start_url, Proxies(request.options)):
        raise InputError(
            f"{host_of(start_url)} is on this machine or a private network, so it was not requested. "
            "Only the user can allow that, by starting this server with --allow-private."
        )
    return request
