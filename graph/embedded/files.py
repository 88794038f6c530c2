"""The files in the embedded graph's folder."""

import json
from pathlib import Path

GRAPH = "graph.lbug"
WRITE_AHEAD = f"{GRAPH}.wal"  # Ladybug's log of the changes that the file still lacks
LOCK = "owner.lock"  # held for as long as the owner lives
ADDRESS = "owner.address"  # where it listens, and the key that a client must hold
LOG = "owner.log"
SEAL = "owner.seal"  # the sizes and times of the graph's files, as the owner left them
SUSPECT = "graph.suspect"  # a graph that is found beside this file is made anew

# Transfers in one staged file. A COPY holds all of its rows in the buffer, and fails if they do not fit.
COPIED_AT_ONCE = 200_000


def write_address(folder: Path, address: str, key: bytes) -> None:
    (folder / ADDRESS).write_text(json.dumps([folder.stat().st_ino, address, key.hex()]))


def read_address(folder: Path) -> tuple[str, bytes]:
    inode, address, key = json.loads((folder / ADDRESS).read_bytes())
    if inode != folder.stat().st_ino:
        raise ValueError("the folder is a copy, and this is the address of the original's owner")
    return address, bytes.fromhex(key)
