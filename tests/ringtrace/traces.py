"""Looks for words in every byte of a workspace, and in all that comes out of it."""

import io
import sqlite3
import zipfile
from contextlib import closing, suppress

import polars as pl

TABLES = (
    *("calls", "facts", "identifiers", "details", "links", "rings"),
    *("transfers", "reports", "accounts", "notices", "imports", "refusals"),
)


def unpacked(content):
    """The bytes, and those that they hold in packed form."""
    yield content
    if content.startswith(b"PAR1"):
        yield str(pl.read_parquet(io.BytesIO(content)).rows()).encode()
    elif content.startswith(b"PK"):
        with suppress(RuntimeError), zipfile.ZipFile(io.BytesIO(content)) as archive:  # it may be locked
            for name in archive.namelist():
                yield from unpacked(archive.read(name))


def among(words, contents):
    spelled = {word.encode(encoding): word for word in words for encoding in ("utf-8", "cp949", "utf-16-le")}
    spelled |= {word.encode("unicode_escape"): word for word in words}  # as in JSON
    parts = [part for content in contents for part in unpacked(content)]
    return {word for spelling, word in spelled.items() if any(spelling in part for part in parts)}


def in_files(words, folder, but=None):
    """By file, with the ledger's packed pages as one more."""
    files = [path for path in folder.rglob("*") if path.is_file() and not (but and but in path.parents)]
    found = {path.name: among(words, [bytes(path.relative_to(folder)), _read(path)]) for path in files}
    with closing(sqlite3.connect(folder / "casefile.sqlite")) as db:
        found["pages"] = among(words, [page for (page,) in db.execute("SELECT parquet FROM pages")])
    return {name: some for name, some in found.items() if some}


def in_answers(words, workspace):
    """By table, with the graph's nodes and edges as two more."""
    tables = {name: getattr(workspace, name)() for name in TABLES}
    tables["nodes"] = workspace.query("MATCH (n) RETURN n")
    tables["edges"] = workspace.query("MATCH ()-[e]->() RETURN e")
    found = {name: among(words, [str(table.rows()).encode()]) for name, table in tables.items()}
    return {name: some for name, some in found.items() if some}


def _read(path):
    try:
        return path.read_bytes()
    except FileNotFoundError:  # logs come and go
        return b""
