"""Which hosts are on this machine or a private network."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")


def literal(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a host spells out, with an IPv4 address inside an IPv6 one unwrapped."""
    try:
        address = ip_address(host.strip("[]").partition("%")[0])
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address
    return address


def is_loopback(host: str) -> bool:
    if address := literal(host):
        return address.is_loopback or address.is_unspecified
    return f".{host}".rstrip(".").endswith(".localhost")


def is_private(host: str) -> bool:
    """Judges an address, or a name that needs no lookup. Any other name must be resolved first."""
    address = literal(host)
    return not address.is_global if address else is_loopback(host)
