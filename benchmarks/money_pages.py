"""The pages about money, timed over HTTP on generated transfers.

    python -m benchmarks.money_pages [--transfers 1000000] [--users 20]

First one user opens each page in turn. Then several open a page each second, and give verdicts, while 200
more transfers are imported, which matches all the stored ones again. All the data is invented.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.money import generate
from benchmarks.timing import RINGTRACE

PAGES = {
    "queue": "/transfers?page={page}",
    "filtered": "/transfers?status=all&bank=004&least=50000&since=2026-02-01&verdict=-&sort=at&page={page}",
    "transfer": "/transfers/{transfer}",
    "account": "/accounts/{account}",
    "accounts": "/accounts?page={page}",
    "verdict": "/api/transfers/{transfer}/verdict",
}


def visit(client: httpx.Client, name: str, transfers: list[dict], times: dict[str, list[float]]) -> None:
    one = random.choice(transfers)
    path = PAGES[name].format(
        page=random.randint(1, 200), transfer=one["transfer"], account=one["to_account"]
    )
    began = time.perf_counter()
    (
        client.post(path, json={"verdict": "confirmed"}) if name == "verdict" else client.get(path)
    ).raise_for_status()
    times[name].append(1000 * (time.perf_counter() - began))


def show(title: str, times: dict[str, list[float]]) -> None:
    print(title)
    for name in PAGES:
        middle, high = np.percentile(times[name], [50, 95])
        print(
            f"  {name:<10}{len(times[name]):5} times, median {middle:5.0f} ms, 95% {high:5.0f} ms", flush=True
        )


def measure(client: httpx.Client, folder: Path, users: int) -> None:
    transfers = client.get("/api/transfers").json()["transfers"]
    times: dict[str, list[float]] = defaultdict(list)
    for name in [*PAGES] * 40:
        visit(client, name, transfers, times)
    show("One user", times)
    began = time.perf_counter()
    client.get("/trace/flow", params={"account": transfers[0]["to_account"]}).raise_for_status()
    print(f"  one trace {time.perf_counter() - began:.1f} s")

    def browse(_: int) -> None:
        while importing.poll() is None:
            time.sleep(random.uniform(0, 2))
            visit(client, random.choice([*PAGES]), transfers, times)

    times.clear()
    importing = subprocess.Popen(
        [sys.executable, *RINGTRACE, "ingest", "small.csv"], cwd=folder, stderr=subprocess.DEVNULL
    )
    with ThreadPoolExecutor(users) as pool:
        list(pool.map(browse, range(users)))
    if importing.returncode:
        raise SystemExit("The import failed.")
    show(f"{users} users during an import", times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--transfers", type=int, default=1_000_000)
    parser.add_argument("--users", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        generate(options.transfers, "table", folder := Path(name))
        subprocess.run(
            [sys.executable, *RINGTRACE, "ingest", "large"], cwd=folder, check=True, capture_output=True
        )
        line = [sys.executable, *RINGTRACE, "serve", "--port", "0", "--no-browser"]
        with subprocess.Popen(
            line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as server:
            try:
                links = (re.search(r"(http://\S+?)/\S*token=([\w-]+)", said) for said in server.stdout or ())
                address, token = next(filter(None, links)).groups()
                while psutil.Process(server.pid).cpu_percent(2) > 5:  # it is loading its models
                    pass
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=address, headers=headers, timeout=120, trust_env=False) as client:
                    measure(client, folder, options.users)
                print(f"The server holds {psutil.Process(server.pid).memory_info().rss / 1e9:.2f} GB")
            finally:
                owners = psutil.Process(server.pid).children(recursive=True)
                server.terminate()
                psutil.wait_procs(owners, 30)


if __name__ == "__main__":
    main()
