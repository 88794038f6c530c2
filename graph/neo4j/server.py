"""How to reach the server, and what to say when that fails."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from neo4j import exceptions

from graph.store import Neo4jAddress
from records.errors import RingtraceError

CONNECT_SECONDS = 5
URI = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?")

# Or the driver prints its own account of a failure beside ours.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def driver_settings(address: Neo4jAddress) -> dict[str, Any]:
    if not URI.fullmatch(address.uri):  # not shown, since it may have a password in it
        raise RingtraceError("NEO4J_URI is not an address such as bolt://localhost:7687.")
    return {
        "uri": address.uri,
        "auth": (address.username, address.password),
        "connection_timeout": CONNECT_SECONDS,
        "connection_acquisition_timeout": CONNECT_SECONDS,
        "max_transaction_retry_time": 10,
        "liveness_check_timeout": 0,  # so that a restarted server is picked up
        "notifications_min_severity": "OFF",
        "telemetry_disabled": True,
    }


def first_line(error: exceptions.Neo4jError) -> str:
    return str(error.message).partition("\n")[0]


@contextmanager
def explained(address: Neo4jAddress) -> Iterator[None]:
    try:
        yield
    except exceptions.AuthError:
        cause = "refused the user name or password: check NEO4J_USERNAME and NEO4J_PASSWORD."
        raise RingtraceError(f"Neo4j at {address.uri} {cause}") from None
    except exceptions.Neo4jError as error:
        raise RingtraceError(f"Neo4j at {address.uri} failed: {first_line(error)}") from error
    except (exceptions.DriverError, OSError, ValueError) as error:
        cause = "cannot be reached: check that it is running, and that NEO4J_URI is its Bolt address."
        raise RingtraceError(f"Neo4j at {address.uri} {cause}") from error
