"""How long the commands that only read take on the demo, as whole processes. It is nearly all starting.

python -m benchmarks.startup [--repeats 5]
"""

import shlex
import tempfile
from pathlib import Path

from benchmarks.jobs import CYPHER, PATTERN
from benchmarks.options import new_parser
from benchmarks.timing import RINGTRACE, Run, target, timed

MOST_SECONDS = {
    "--help": 0.3,
    "export calls": 1,
    "query CYPHER": 1,
    f"query --saved {PATTERN}": 1,
    "trace": 1,
}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory(prefix="ringtrace-bench-") as name:
        folder = Path(name)
        timed(*RINGTRACE, "demo", "--no-serve", "--workspace", "workspace", folder=folder)
        for job, most in MOST_SECONDS.items():
            line = [CYPHER if word == "CYPHER" else word for word in shlex.split(job)]
            run = Run.typical([timed(*RINGTRACE, *line, folder=folder) for _ in range(repeats)])
            target(f"{job}: seconds (CPU {run.cpu:.2f}, {run.gigabytes:.2f} GB)", run.seconds, most=most)


if __name__ == "__main__":
    main()
