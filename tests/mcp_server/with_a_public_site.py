"""Runs the command on a machine where 127.0.0.2 counts as public, and where two made-up names lead to loopback.

`inside.test` always does. `turning.test` looks public when it is first asked for, and is private from then on.
"""

import itertools
import socket

from render_crawler._cli import main
from render_crawler._urls import addresses

real_lookup = socket.getaddrinfo
real_ip_address_of = addresses.ip_address_of
turning_addresses = itertools.chain(["127.0.0.2"], itertools.repeat("127.0.0.1"))


def look_up(host, *arguments, **keywords):
    if host == "turning.test":
        host = next(turning_addresses)
    return real_lookup("127.0.0.1" if host == "inside.test" else host, *arguments, **keywords)


socket.getaddrinfo = look_up
addresses.ip_address_of = lambda host: real_ip_address_of("93.184.215.14" if host == "127.0.0.2" else host)
main()
