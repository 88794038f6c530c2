"""Makes a workspace of the demo's files and about fifty times as many invented calls and transfers.

python -m benchmarks.large WORKSPACE [--scale 1]
"""

import tempfile
from pathlib import Path

from benchmarks.options import new_parser, scaled
from benchmarks.scratch import write_new_evidence
from benchmarks.timing import RINGTRACE, timed
from ringtrace.workspace import demo_files

CALLS, TRANSFERS = 2_000, 50_000


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    if options.workspace.exists():
        parser.error(f"{options.workspace} exists, and invented evidence goes only into a new workspace")
    calls, transfers = scaled(CALLS, options.scale), scaled(TRANSFERS, options.scale, 200)
    with tempfile.TemporaryDirectory(prefix="ringtrace-bench-") as name:
        evidence = write_new_evidence(Path(name), 0, calls, transfers)
        run = timed(*RINGTRACE, "ingest", *demo_files(), evidence, "--workspace", options.workspace)
    print(
        f"ingest of the demo's files, {calls:,} calls and {transfers:,} transfers: "
        f"{run.seconds:.1f} s, {run.cpu:.1f} s of CPU, {run.gigabytes:.2f} GB"
    )


if __name__ == "__main__":
    main()
