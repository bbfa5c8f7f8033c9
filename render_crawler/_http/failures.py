"""Puts the HTTP library's errors into our own words, because its messages can repeat a proxy's password."""

import errno
import os
import socket
import ssl
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import aiohttp
from aiohttp.http_exceptions import ContentEncodingError, LineTooLong

from render_crawler._http.network import PrivateAddressError
from render_crawler._http.response import Response
from render_crawler._model.enums import LoadError
from render_crawler._model.limits import HEADER_BYTES, HEADERS_PER_RESPONSE
from render_crawler._model.loading import Failure, shortage
from render_crawler._urls.domains import is_reserved
from render_crawler._urls.parts import host_of

REQUEST_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError)
PLAIN_HTTP_ON_A_TLS_PORT = "the TLS handshake failed; the server may speak plain http://"

# What this machine lacks, by the error number that says so.
_RESOURCES: dict[int | None, str] = {
    errno.EMFILE: "file descriptors (see ulimit -n)",
    errno.ENFILE: "file descriptors",
    errno.ENOMEM: "memory",
    errno.ENOBUFS: "network buffers",
    errno.EADDRNOTAVAIL: "ports",
    errno.EADDRINUSE: "ports",
    errno.EAGAIN: "threads or ports",
}
# OpenSSL's codes for a certificate whose issuer is neither sent nor trusted.
_ISSUER_NOT_FOUND = (2, 20, 21)
# By part of OpenSSL's name for the reason.
_HANDSHAKE_CAUSES = {
    "NO_APPLICATION_PROTOCOL": "the server speaks only HTTP/2",
    "HANDSHAKE_FAILURE": "the server takes none of our ciphers, or wants a client certificate",
    "CERTIFICATE_REQUIRED": "the server wants a client certificate",
    "KEY_TOO_SMALL": "the server's key is too short",
    "PROTOCOL": "the server speaks only a version older than TLS 1.2",
}
# The length and the type of a SETTINGS frame, as aiohttp quotes bytes that it cannot parse.
_HTTP2_GREETING = r"b'\x00\x00"


class Trouble(Enum):
    """The ways in which our client can fail where a browser may not."""

    CERTIFICATE = auto()
    # No common protocol was found: a cipher, or a version of TLS or HTTP.
    HANDSHAKE = auto()
    # An error status with which servers ask for HTTP/2.
    WRONG_VERSION = auto()
    NO_ANSWER = auto()
    HEADERS = auto()
    # The body ended early, or could not be decompressed.
    BODY = auto()
    SIGN_IN = auto()


class Unclear(NamedTuple):
    """A result that a browser might not get."""

    trouble: Trouble
    # What stands if there is no browser to ask.
    result: Response | Failure


def failure_of(error: BaseException, url: str) -> Failure | Unclear:
    """`error` is one of REQUEST_ERRORS. It is a plain failure only if a browser would fail too."""
    if resource := _lacking_resource(error, url):
        return shortage(resource)
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Failure(LoadError.CONNECTION, f"the proxy answered {error.status}; check --proxy and its password")
    if isinstance(error, aiohttp.ClientConnectorError):
        return _failure_to_connect(error)
    if any(map(_is_about_header_size, _with_causes(error))):
        detail = f"headers over the limit of {HEADER_BYTES // 1024} KB each, or of {HEADERS_PER_RESPONSE:,} in all"
        return Unclear(Trouble.HEADERS, Failure(LoadError.TOO_LARGE, detail))
    if isinstance(error, aiohttp.ClientPayloadError):
        return Unclear(Trouble.BODY, Failure(LoadError.CONNECTION, _why_no_body(error)))
    if isinstance(error, aiohttp.ServerDisconnectedError) and not isinstance(error.message, str):
        return Unclear(Trouble.HEADERS, Failure(LoadError.CONNECTION, "the answer ends in the middle of its headers"))
    if isinstance(error, aiohttp.ClientConnectionError | OSError):
        detail = f"{host_of(url)} closed the connection without an answer"
        return Unclear(Trouble.NO_ANSWER, Failure(LoadError.CONNECTION, detail))
    if isinstance(error, ValueError):
        return Failure(LoadError.OTHER, "the address cannot be requested")
    return _invalid_answer(error)


def _lacking_resource(error: BaseException, url: str) -> str | None:
    # OpenSSL has error numbers of its own.
    if not isinstance(error, OSError) or isinstance(error, ssl.SSLError | aiohttp.ClientSSLError):
        return None
    # A machine without IPv6 gives that number for every such address, for good.
    if error.errno == errno.EADDRNOTAVAIL and host_of(url).startswith("["):
        return None
    return _RESOURCES.get(error.errno)


def _failure_to_connect(error: aiohttp.ClientConnectorError) -> Failure | Unclear:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return Unclear(Trouble.CERTIFICATE, _bad_certificate(error.certificate_error))
    if isinstance(error, aiohttp.ClientSSLError):
        return Unclear(Trouble.HANDSHAKE, Failure(LoadError.TLS, _why_no_handshake(error.os_error)))
    if isinstance(error.os_error, PrivateAddressError):
        return Failure(LoadError.PRIVATE, str(error.os_error.strerror))
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return _failed_lookup(error)

    peer = f"{error.host}:{error.port}"
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        peer = f"the proxy at {peer}"
    elif isinstance(error.os_error, ConnectionResetError):
        # Some servers end a TLS handshake that they dislike in this way.
        return Unclear(Trouble.NO_ANSWER, Failure(LoadError.CONNECTION, f"cannot connect to {peer}: connection reset"))
    # Not by its number, which on Windows is that of an invalid argument.
    is_refused = isinstance(error.os_error, ConnectionRefusedError)
    reason = "connection refused"
    if not is_refused and error.errno and error.errno > 0:
        reason = os.strerror(error.errno).lower()
    stops_everyone = is_refused and not isinstance(error, aiohttp.ClientProxyConnectionError)
    return Failure(LoadError.CONNECTION, f"cannot connect to {peer}: {reason}", stops_everyone=stops_everyone)


def _failed_lookup(error: aiohttp.ClientConnectorDNSError) -> Failure:
    if error.os_error.errno == socket.EAI_AGAIN and not is_reserved(error.host):
        return Failure(LoadError.DNS, f"the name {error.host} was not found, as no name server answered")
    return Failure(LoadError.DNS, f"the name {error.host} was not found", stops_everyone=True)


def _bad_certificate(error: Exception) -> Failure:
    reason = getattr(error, "verify_message", "it cannot be verified")
    # A browser may find the issuer by itself.
    lacks_issuer = getattr(error, "verify_code", None) in _ISSUER_NOT_FOUND
    if lacks_issuer:
        reason = "the server leaves out an intermediate certificate, or this system does not trust its issuer"
    detail = f"bad certificate: {reason} (--insecure accepts it)"
    return Failure(LoadError.TLS, detail, stops_everyone=not lacks_issuer)


def _why_no_handshake(error: OSError) -> str:
    reason = (error.reason if isinstance(error, ssl.SSLError) else None) or str(error).upper().replace(" ", "_")
    for name, cause in _HANDSHAKE_CAUSES.items():
        if name in reason:
            return f"the TLS handshake failed: {cause}"
    return PLAIN_HTTP_ON_A_TLS_PORT


def _why_no_body(error: BaseException) -> str:
    if any(isinstance(cause, ContentEncodingError) for cause in _with_causes(error)):
        return "the body cannot be decompressed as its Content-Encoding says"
    return "the body was cut short, or is shorter than its headers say"


def _invalid_answer(error: BaseException) -> Unclear:
    message = getattr(error, "message", "")
    if _HTTP2_GREETING in message:
        return Unclear(Trouble.HANDSHAKE, Failure(LoadError.OTHER, "the server speaks only HTTP/2"))
    # The parser's first line names the rule. Those after it quote the answer, which may hold a cookie.
    rule, *_quoted = message.partition(":")
    return Unclear(Trouble.HEADERS, Failure(LoadError.OTHER, f"the answer is not valid HTTP ({rule.strip().lower()})"))


def _is_about_header_size(error: BaseException) -> bool:
    return isinstance(error, LineTooLong) or "Too many headers" in str(error)


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
