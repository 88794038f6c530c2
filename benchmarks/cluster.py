"""What a call costs a Dask cluster: CPU time of the client, the scheduler and the workers, on loopback.

    python -m benchmarks.cluster [--calls 50000] [--corpus ../shared/data/calls.csv]

The workers are warmed first, and the cost of a run with one call is taken off, to leave out starting.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from distributed import Client

from benchmarks.invented.spliced import parted, spliced_calls
from benchmarks.options import new_parser
from benchmarks.timing import RINGTRACE, SHARED, timed

WARMING = 1500  # calls: a batch or more for each worker
ON_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--calls", type=int, default=50_000)
    parser.add_argument("--corpus", type=Path, default=SHARED / "data" / "calls.csv")
    options = parser.parse_args()
    calls = spliced_calls(parted(options.corpus)[0], options.calls)

    with (
        tempfile.TemporaryDirectory() as name,
        Client(n_workers=2, threads_per_worker=1, **ON_LOOPBACK) as admin,
    ):
        file, out = Path(name, "calls.csv"), Path(name, "scores.csv")

        def spent() -> np.ndarray:
            return np.array([time.process_time(), sum(admin.run(time.process_time).values())])

        def cost(count: int) -> tuple[np.ndarray, float]:
            calls.head(count).write_csv(file)
            before = spent()
            run = timed(*RINGTRACE, "classify", file, "--scheduler", admin.scheduler.address, "--out", out)
            return np.append(run.cpu, spent() - before), run.gigabytes

        cost(WARMING)
        (starting, _), (seconds, gigabytes) = cost(1), cost(options.calls)
        for role, each in zip(("client", "scheduler", "workers"), seconds - starting, strict=True):
            print(f"{role:10}{1000 * each / options.calls:6.2f} ms of CPU a call")
        worker = max(admin.run(lambda: psutil.Process().memory_info().rss).values())
        print(
            f"Memory: the client's peak is {gigabytes:.2f} GB, and a worker ends with {worker / 1e9:.2f} GB."
        )
        print(f"A call is {file.stat().st_size / options.calls:,.0f} bytes of CSV.")


if __name__ == "__main__":
    main()
