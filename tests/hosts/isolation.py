"""Keeps the agents off the network. `python3 isolation.py COMMAND...` runs a command with only loopback."""

import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

SET_INTERFACE_FLAGS = 0x8914
INTERFACE_UP = 1


def require_isolation():
    # Some kernels give every namespace idle tunnel devices, so routes say more than the list of interfaces.
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    devices = {line.split()[0] for line in routes}

    addresses = Path("/proc/net/if_inet6")
    if addresses.exists():
        devices |= {line.split()[-1] for line in addresses.read_text().splitlines()}

    if devices - {"lo"}:
        raise RuntimeError("Agents run only in a network namespace with nothing but loopback. Use `tests/run hosts`.")


if __name__ == "__main__":
    if sys.argv[1] != "--inside":
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", sys.executable, __file__, "--inside", *sys.argv[1:]])

    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))
    os.execvp(sys.argv[2], sys.argv[2:])
