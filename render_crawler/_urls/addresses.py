"""Which hosts are on this machine or a private network."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# A gateway passes these addresses on to the IPv4 address in their last four bytes.
_NAT64 = ip_network("64:ff9b::/96")


def ip_address_of(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a host spells out, with an IPv4 address inside an IPv6 one unwrapped."""
    without_zone, _, _zone = host.strip("[]").partition("%")
    try:
        address = ip_address(without_zone)
    except ValueError:
        return None
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address


def is_loopback(host: str) -> bool:
    if address := ip_address_of(host):
        # A connection to 0.0.0.0 or :: reaches this machine too.
        return address.is_loopback or address.is_unspecified
    name = host.rstrip(".")
    return name == "localhost" or name.endswith(".localhost")


def is_private(host: str) -> bool:
    """Judges an address, or a name that needs no lookup. Any other name must be resolved first."""
    if address := ip_address_of(host):
        return not address.is_global
    return is_loopback(host)
