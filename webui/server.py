"""Serving on a loopback address. The app has no log-in, so it listens nowhere else."""

import ipaddress
import os
import socket
import sys

import uvicorn
from fastapi import FastAPI

from records.errors import RingtraceError


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def listen(host: str, port: int) -> socket.socket:
    if not is_loopback(host):
        raise RingtraceError(
            f"{host!r} is not a loopback address. The web app has no log-in, so it serves this computer "
            "only: use 127.0.0.1, localhost or ::1."
        )
    address = "127.0.0.1" if host.lower() == "localhost" else host
    try:
        return socket.create_server(
            (address, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise RingtraceError(f"Cannot listen on {host} port {port}: {cause}. Try another --port.") from error


def run(app: FastAPI, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    authority = f"[{host}]" if ":" in host else host
    print(f"Ringtrace is at http://{authority}:{port}/ (Ctrl+C stops it)", file=sys.stderr, flush=True)
    config = uvicorn.Config(app, log_level="warning", proxy_headers=False, server_header=False)
    uvicorn.Server(config).run([listener])
