"""Puts the HTTP library's errors into our own words, because its messages can repeat a proxy's password."""

import os
from collections.abc import Iterator

import aiohttp
from aiohttp.http_exceptions import LineTooLong

from render_crawler._http.network import PrivateAddressError
from render_crawler._model.enums import LoadError
from render_crawler._model.limits import HEADER_BYTES
from render_crawler._model.loading import Failure
from render_crawler._urls.parts import host_of

REQUEST_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError)


def failure_of(error: BaseException, url: str) -> Failure:
    """`error` is one of REQUEST_ERRORS."""
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Failure(LoadError.CONNECTION, f"the proxy answered {error.status}; check --proxy and its password")
    if isinstance(error, aiohttp.ClientConnectorError):
        return _failure_to_connect(error)
    if any(map(_is_about_header_size, _with_causes(error))):
        return Failure(LoadError.TOO_LARGE, f"headers over the limit of {HEADER_BYTES // 1024} KB each, or too many")
    if isinstance(error, aiohttp.ClientPayloadError):
        return Failure(LoadError.CONNECTION, "the body was cut short or cannot be decompressed")
    if isinstance(error, aiohttp.ClientConnectionError | OSError):
        return Failure(LoadError.CONNECTION, f"{host_of(url)} closed the connection without an answer")
    if isinstance(error, ValueError):
        return Failure(LoadError.OTHER, "the address cannot be requested")
    return Failure(LoadError.OTHER, "the answer is not valid HTTP")


def _failure_to_connect(error: aiohttp.ClientConnectorError) -> Failure:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", "it cannot be verified")
        return Failure(LoadError.TLS, f"bad certificate: {reason} (--insecure accepts it)")
    if isinstance(error, aiohttp.ClientSSLError):
        return Failure(LoadError.TLS, "the TLS handshake failed; the server may speak plain http://")
    if isinstance(error.os_error, PrivateAddressError):
        return Failure(LoadError.PRIVATE, str(error.os_error.strerror))
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure(LoadError.DNS, f"the name {error.host} was not found")

    peer = f"{error.host}:{error.port}"
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        peer = f"the proxy at {peer}"
    reason = "connection refused"
    if error.errno and error.errno > 0:
        reason = os.strerror(error.errno).lower()
    return Failure(LoadError.CONNECTION, f"cannot connect to {peer}: {reason}")


def _is_about_header_size(error: BaseException) -> bool:
    return isinstance(error, LineTooLong) or "Too many headers" in str(error)


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
