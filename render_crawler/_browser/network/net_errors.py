"""Chromium's network errors, such as `net::ERR_CONNECTION_REFUSED`, in our own words."""

from render_crawler._http.failures import PLAIN_HTTP_ON_A_TLS_PORT
from render_crawler._model.enums import LoadError
from render_crawler._model.loading import Failure, shortage

# What the user's options refuse is no fault of the page.
REFUSED_BY_US = "net::ERR_BLOCKED_BY_CLIENT"
# We refuse a private address unasked, and the page's visitors could not reach it either.
REFUSED_AS_PRIVATE = "net::ERR_ACCESS_DENIED"
# By how the name begins. The first that fits counts.
_KNOWN_ERRORS = {
    "INSUFFICIENT_RESOURCES": shortage("file descriptors or memory"),
    "OUT_OF_MEMORY": shortage("memory"),
    "NO_BUFFER_SPACE": shortage("network buffers"),
    "ADDRESS_IN_USE": shortage("ports"),
    # Chromium's name for EADDRNOTAVAIL.
    "ADDRESS_INVALID": shortage("ports, or has no address of that IP version"),
    "NAME_": Failure(LoadError.DNS, "the name was not found"),
    "DNS_": Failure(LoadError.DNS, "the name was not found"),
    "TIMED_OUT": Failure(LoadError.TIMEOUT, "the connection timed out"),
    "CONNECTION_TIMED_OUT": Failure(LoadError.TIMEOUT, "the connection timed out"),
    "CONNECTION_REFUSED": Failure(LoadError.CONNECTION, "the connection was refused"),
    "CONNECTION_": Failure(LoadError.CONNECTION, "the connection was closed"),
    "SOCKET_NOT_CONNECTED": Failure(LoadError.CONNECTION, "the connection was closed"),
    "EMPTY_RESPONSE": Failure(LoadError.CONNECTION, "the connection was closed without an answer"),
    "ADDRESS_": Failure(LoadError.CONNECTION, "the address cannot be reached"),
    "INTERNET_": Failure(LoadError.CONNECTION, "the address cannot be reached"),
    "NETWORK_": Failure(LoadError.CONNECTION, "the network was interrupted"),
    "HTTP2_": Failure(LoadError.CONNECTION, "the server broke off its answer"),
    "QUIC_": Failure(LoadError.CONNECTION, "the server broke off its answer"),
    "PROXY_": Failure(LoadError.CONNECTION, "the proxy cannot be reached"),
    "TUNNEL_": Failure(LoadError.CONNECTION, "the proxy refused the connection"),
    "CERT_AUTHORITY_INVALID": Failure(
        LoadError.TLS, "bad certificate: the browser does not trust its issuer, and --insecure accepts it"
    ),
    "CERT_": Failure(LoadError.TLS, "bad certificate, which --insecure accepts"),
    "SSL_PROTOCOL_ERROR": Failure(LoadError.TLS, PLAIN_HTTP_ON_A_TLS_PORT),
    "SSL_CLIENT_AUTH_": Failure(LoadError.TLS, "the server wants a client certificate"),
    "BAD_SSL_CLIENT_AUTH_": Failure(LoadError.TLS, "the server wants a client certificate"),
    "SSL_VERSION_": Failure(LoadError.TLS, "the server has only ciphers or versions of TLS that browsers have dropped"),
    "SSL_": Failure(LoadError.TLS, "the TLS handshake failed"),
    "RESPONSE_HEADERS_TOO_BIG": Failure(LoadError.TOO_LARGE, "headers over the browser's limit of 256 KB"),
    "UNSAFE_PORT": Failure(LoadError.OTHER, "browsers do not connect to that port"),
    "CONTENT_LENGTH_MISMATCH": Failure(LoadError.CONNECTION, "the body was cut short"),
    "INCOMPLETE_CHUNKED_ENCODING": Failure(LoadError.CONNECTION, "the body was cut short"),
    "CONTENT_DECODING_": Failure(LoadError.CONNECTION, "the body cannot be decompressed"),
    "BLOCKED_BY_ORB": Failure(LoadError.OTHER, "another origin answered with something else, such as an error page"),
    "TOO_MANY_REDIRECTS": Failure(LoadError.OTHER, "it redirects in a loop"),
}
_ANY_OTHER_ERROR = Failure(LoadError.OTHER, "the browser refuses it")


def failure_of_net_error(error_text: str) -> Failure:
    """The detail ends in Chromium's name, which is what a user can look up."""
    name = error_text.removeprefix("net::")
    fitting = (failure for start, failure in _KNOWN_ERRORS.items() if name.startswith(f"ERR_{start}"))
    failure = next(fitting, _ANY_OTHER_ERROR)
    return Failure(failure.error, f"{failure.detail} ({name})", failure.fault)
