"""Websites, written one way: the host in lower case with no `www.`, and the path apart from it."""

import re

BYTE = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_ADDRESS = re.compile(
    r"(?:[a-z]+://)?(?:w{2,4}\.|m\.(?=[^/]+\.[^/]))?"
    rf"(?P<host>(?:[a-z0-9][a-z0-9-]{{0,62}}\.)+[a-z]{{2,}}|(?:{BYTE}\.){{3}}{BYTE})"
    r"(?::\d{1,5})?(?P<path>/[^?#]*)?(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)
_LOCAL = re.compile(r"(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168)(?:\.\d+)+")


def parse_website(written: str) -> tuple[str, str] | None:
    """(host, path), or None for what is no address. The path keeps its case, and may be empty."""
    address = _ADDRESS.fullmatch(written)
    return (address["host"].lower(), (address["path"] or "").rstrip("/.")) if address else None


def is_local(host: str) -> bool:
    """An address, such as a router's, that is a different machine in every home."""
    return bool(_LOCAL.fullmatch(host))
