"""This computer's addresses on its networks. The system lists them: nothing is sent to find out."""

from __future__ import annotations

import ipaddress
import re
import socket

import psutil

# Adapters that lead to virtual machines and VPNs, by their names on Linux, macOS and Windows.
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|tap|tun|utun|vbox|veth|virbr|wg|zt)|tailscale|virtual|vmnet|vpn",
    re.IGNORECASE,
)
# Windows may give VirtualBox's adapter an ordinary name.
_VIRTUALBOX = "192.168.56.1"


def own_addresses() -> list[str]:
    """IPv4 addresses, the likeliest to be on the home network first."""
    adapters = psutil.net_if_stats()
    found = [
        (name, ipaddress.IPv4Address(address.address))
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and name in adapters and adapters[name].isup
    ]
    return [
        str(address)
        for _, address in sorted(found, key=lambda pair: _doubts(*pair))
        if not address.is_loopback and not address.is_link_local
    ]


def _doubts(adapter: str, address: ipaddress.IPv4Address) -> tuple[bool, ...]:
    is_virtual = bool(_VIRTUAL.search(adapter)) or str(address) == _VIRTUALBOX
    return is_virtual, not address.is_private, not str(address).startswith("192.168.")
