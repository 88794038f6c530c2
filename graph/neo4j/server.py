"""How to reach the server, and what to say when that fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from neo4j import exceptions

from graph.store import Neo4jAddress
from records.errors import RingtraceError

CONNECT_SECONDS = 5


def driver_settings(address: Neo4jAddress) -> dict[str, Any]:
    return {
        "uri": address.uri,
        "auth": (address.username, address.password),
        "connection_timeout": CONNECT_SECONDS,
        "connection_acquisition_timeout": CONNECT_SECONDS,
        "liveness_check_timeout": 0,  # so that a restarted server is picked up
        "notifications_min_severity": "OFF",
        "telemetry_disabled": True,
    }


def where(address: Neo4jAddress) -> str:
    """The address, without any password that was written into it."""
    return f"Neo4j at {address.uri.rpartition('@')[2]}"


def first_line(error: exceptions.Neo4jError) -> str:
    return str(error.message).partition("\n")[0]


@contextmanager
def explained(address: Neo4jAddress) -> Iterator[None]:
    try:
        yield
    except exceptions.AuthError:
        cause = "refused the user name or password: check NEO4J_USERNAME and NEO4J_PASSWORD."
        raise RingtraceError(f"{where(address)} {cause}") from None
    except exceptions.Neo4jError as error:
        raise RingtraceError(f"{where(address)} failed: {first_line(error)}") from error
    except (exceptions.DriverError, OSError) as error:
        cause = "cannot be reached: check that it is running, and that NEO4J_URI is its Bolt address."
        raise RingtraceError(f"{where(address)} {cause}") from error
