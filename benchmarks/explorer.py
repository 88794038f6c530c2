"""Times the explorer's requests at an invented account that 100,000 of a million transfers go to.

python -m benchmarks.explorer
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import polars as pl
import psutil

from casefile.folder import Casefile
from tests.graph.ledgers import around, crowd
from tests.webui.site import Site

HUB = "004:999"
RUNS = 5


def processor_seconds() -> float:
    """This process's, and the embedded graph's."""
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def main() -> None:
    payee = pl.when(pl.col("transfer") % 10 == 3).then(pl.lit(HUB)).otherwise("to_account")
    with tempfile.TemporaryDirectory() as scratch, Site(Casefile.create(Path(scratch, "hub")).folder) as site:
        site.desk.graph().write_ledger(around(crowd(10**6, 10**5).transfers.with_columns(to_account=payee)))
        client, node = site.client("viewer"), {"node": f"Account:{HUB}"}
        opened = {"nodes": [node["node"], *client.get("/api/graph/opening", params=node).json()]}
        more = node | {"type": "TRANSFER", "direction": "in", "label": "Account", "limit": 30}
        for path, method, given in [
            ("opening", "GET", node),
            ("view", "POST", opened),
            ("node", "GET", node),
            ("degrees", "POST", opened),
            ("neighbours", "GET", more),
        ]:
            query, body = (given, None) if method == "GET" else (None, given)
            waits, used = [], processor_seconds()
            for _ in range(RUNS):
                began = time.perf_counter()
                client.request(method, f"/api/graph/{path}", params=query, json=body).raise_for_status()
                waits.append(time.perf_counter() - began)
            used = (processor_seconds() - used) / RUNS
            print(f"{path}: {median(waits) * 1000:.0f} ms, {used * 1000:.0f} ms of processor")


if __name__ == "__main__":
    main()
