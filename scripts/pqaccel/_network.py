"""Whether a Dask cluster's addresses are fit to carry secrets. Nothing here connects to them."""

import ipaddress
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

_PRIVATE_PROTOCOLS = ("tls", "wss", "inproc")


def require_private(addresses: Iterable[str]) -> None:
    for address in addresses:
        if not _is_private(address):
            raise ValueError(
                f"this call would send secrets in the clear, since {address} is neither on "
                "loopback nor TLS. On one machine, start the scheduler and every worker with "
                "`--host 127.0.0.1`. Otherwise give each of them `--protocol tls --tls-ca-file CA "
                "--tls-cert CERT --tls-key KEY`, and connect with Client('tls://HOST:PORT', "
                "security=distributed.Security(...)); see docs/scale-out.md"
            )


def addresses_of(server: Any) -> list[str]:
    """Where a scheduler or a worker says that it is, and all that it listens on."""
    return [server.address, *(listener.listen_address for listener in server.listeners)]


def cluster_addresses(dask_scheduler: Any) -> list[str]:
    """Runs on the scheduler."""
    return [*addresses_of(dask_scheduler), *dask_scheduler.workers]


def _is_private(address: str) -> bool:
    """No name but localhost counts, since another could resolve differently on each machine."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme in _PRIVATE_PROTOCOLS or parts.hostname == "localhost":
            return True
        return ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False
