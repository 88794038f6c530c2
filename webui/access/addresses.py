"""Which addresses are this computer's, and which paths this site's."""

import ipaddress
import re


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def within_site(target: str) -> str:
    """For a redirect. Browsers read `//x` and `/\\x` as another site, and drop tabs and line breaks."""
    return target if re.fullmatch(r"/(?![/\\])[^\x00-\x1f\x7f]*", target) else "/"
