"""How our own requests speak TLS: with the system's trust store, and with the older servers that browsers accept."""

import ssl
import sys

import truststore

# OpenSSL's own choice. Python's leaves out the RSA key exchange and SHA-1, and some servers have nothing else.
_CIPHERS = "DEFAULT"
# Allows a server from before RFC 5746. Python has a name for it from 3.12 on.
_OP_LEGACY_SERVER_CONNECT = 0x4
# On other systems the store is the files that OpenSSL reads, and truststore would parse them for every connection.
_SYSTEMS_WITH_A_TRUST_SERVICE = ("darwin", "win32")


def tls_context(*, insecure: bool) -> ssl.SSLContext:
    context: ssl.SSLContext
    if sys.platform in _SYSTEMS_WITH_A_TRUST_SERVICE:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    else:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if insecure:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    else:
        # This is also what reads SSL_CERT_FILE and SSL_CERT_DIR.
        context.set_default_verify_paths()
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.set_ciphers(_CIPHERS)
    context.options |= _OP_LEGACY_SERVER_CONNECT
    context.set_alpn_protocols(["http/1.1"])
    return context
