"""Joins a Ray cluster or starts a local one, and explains why that failed."""

import os
import re
import socket

import ray

from render_crawler._cluster.messages import cluster_name
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.options import LOCAL_CLUSTER
from render_crawler._workers.machine import usable_cores

_CONNECT_SECONDS = 10
_HIGHEST_PORT = 65535
# Only large reports pass through the object store, and only for a moment.
_LOCAL_STORE_BYTES = 512 * 1024 * 1024
_QUOTED_ERROR_LENGTH = 200
_HEAD_ADDRESS = re.compile(
    r"""
    (?P<host> [\w.-]+ | \[[0-9a-fA-F:]+\] )     # a name, an IPv4 address, or an IPv6 address in brackets
    : (?P<port> \d{1,5} )
    """,
    re.VERBOSE,
)
# When versions differ, Ray's error has this twice: for the cluster, and then for this process.
_VERSIONS = re.compile(r"Ray: (?P<ray>\S+) Python: (?P<python>\S+)")


def join_cluster(address: str) -> None:
    """Blocks until it has joined."""
    if address != LOCAL_CLUSTER:
        _require_open_port(address)
    try:
        if address == LOCAL_CLUSTER:
            _start_local_cluster()
        else:
            ray.init(address, log_to_driver=False)
    except Exception as error:
        raise CrawlError(f"Cannot join {cluster_name(address)}: {_cause_and_remedy(error, address)}") from None


def _start_local_cluster() -> None:
    ray.init(
        "local",
        num_cpus=max(1, round(usable_cores())),
        num_gpus=0,
        object_store_memory=_LOCAL_STORE_BYTES,
        include_dashboard=False,
        log_to_driver=False,
        _temp_dir=os.getcwd(),
    )


def _require_open_port(address: str) -> None:
    """Ray would try a closed port for minutes."""
    parts = _HEAD_ADDRESS.fullmatch(address)
    if not parts or int(parts["port"]) > _HIGHEST_PORT:
        raise InputError(f"--ray takes HOST:PORT of a cluster's head, or 'local', not {address!r}.")
    host = parts["host"].strip("[]")
    port = int(parts["port"])
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise CrawlError(
            f"No Ray head answers at {address} ({cause.lower()}). "
            "Start one with 'ray start --head', or try --ray local."
        ) from None


def _cause_and_remedy(error: Exception, address: str) -> str:
    words = f"{error} {error.__cause__ or ''}".split()
    message = " ".join(words)
    versions = [f"Ray {found['ray']} on Python {found['python']}" for found in _VERSIONS.finditer(message)]
    if len(versions) == 2:
        theirs, ours = versions
        return f"it runs {theirs}, but this is {ours}. Install the same versions on every machine."
    if "authentication" in message.lower():
        return "its token is missing here or differs. Set RAY_AUTH_TOKEN and RAY_AUTH_MODE as they are on the head."
    quoted = message[:_QUOTED_ERROR_LENGTH]
    if address == LOCAL_CLUSTER:
        return f"Ray does not start ({quoted}). Mend that, or crawl without --ray."
    return f"{quoted.rstrip('.')}. Make this machine a node first: 'ray start --address {address}'."
