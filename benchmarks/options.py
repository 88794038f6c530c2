"""The options that the benchmarks share."""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.timing import SHARED, SKIPPED
from ringtrace.settings import Settings


def new_parser(description: str | None) -> argparse.ArgumentParser:
    """Also drops the developer's own settings, so that nothing is written to their workspace or Neo4j."""
    for name in [name for name in os.environ if name.lower() in Settings.model_fields]:
        del os.environ[name]
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder with peer.py and data/")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every large input")


def contest(description: str | None, data: str, repeats: int) -> argparse.Namespace:
    """For a race with the peer: `data`, `peer`, `scale` and `repeats`. Ends the run if a file is absent."""
    add_inputs(parser := new_parser(description))
    parser.add_argument("--repeats", type=int, default=repeats)
    options = parser.parse_args()
    options.data, options.peer = options.shared / "data" / data, options.shared / "peer.py"
    if not (options.data.exists() and options.peer.exists()):
        print(f"{SKIPPED}the race on {data}, since it or the peer is not in {options.shared}.")
        sys.exit()
    return options


def scaled(size: int, scale: float, least: int = 10) -> int:
    return max(least, round(size * scale))
