"""Listening, and telling the person at the terminal where."""

import os
import socket
import sys
import webbrowser
from pathlib import Path
from threading import Thread

import uvicorn
from fastapi import FastAPI

from records.errors import RingtraceError
from webui.access.addresses import is_loopback
from webui.access.door import Door

EVERYWHERE = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    address = "127.0.0.1" if host.lower() == "localhost" else host
    try:
        listener = socket.create_server(
            (address, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise RingtraceError(
            f"Cannot listen on {host} port {port}: {cause}. Try another --port or --host."
        ) from error
    # Connections inherit it. Without it a body waits 40 ms for the client to acknowledge the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def names_served(host: str, named: list[str]) -> list[str]:
    """Besides loopback. With none named: the address itself, or else this computer's names and addresses."""
    if is_loopback(host):
        return named
    if host not in EVERYWHERE:
        return [*named, host]
    if named:
        return named
    import psutil

    cards = [found for card in psutil.net_if_addrs().values() for found in card]
    own = [found.address for found in cards if found.family in (socket.AF_INET, socket.AF_INET6)]
    return [socket.gethostname(), *own]


def configure(app: FastAPI, tls: tuple[Path, Path | None] | None, proxy: str | None) -> uvicorn.Config:
    certificate, key = tls or (None, None)
    config = uvicorn.Config(
        app,
        log_level="warning",
        server_header=False,
        ws="none",
        proxy_headers=proxy is not None,
        forwarded_allow_ips=proxy,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        timeout_graceful_shutdown=5,
    )
    try:
        config.load()
    except OSError as error:
        raise RingtraceError(
            f"The TLS certificate {certificate} or its key cannot be used: {error}"
        ) from error
    return config


def run(config: uvicorn.Config, listener: socket.socket, door: Door, browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    shown = socket.gethostname() if host in EVERYWHERE else f"[{host}]" if ":" in host else host
    home = f"{'https' if config.is_ssl else 'http'}://{shown}:{port}/"
    lines = [f"Ringtrace is at {home}{f'?token={door.link}' if door.link else ''} (Ctrl+C stops it)"]
    if door.link:
        lines.append("Whoever has this link has the workspace. For logins: ringtrace users add NAME")
    if not is_loopback(host) and not config.is_ssl and not config.proxy_headers:
        lines.append("Passwords and evidence cross the network unencrypted. Set RINGTRACE_TLS_CERTIFICATE.")
    print("\n".join(lines), file=sys.stderr, flush=True)
    if browser and is_loopback(host) and _someone_is_watching():
        address = f"{home}?token={door.launch_token()}" if door.link else home
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    uvicorn.Server(config).run([listener])


def _someone_is_watching() -> bool:
    """With no display, Python would start a text browser in this terminal."""
    display = sys.platform in ("darwin", "win32") or os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    return bool(display) and sys.stderr.isatty() and "SSH_CONNECTION" not in os.environ
