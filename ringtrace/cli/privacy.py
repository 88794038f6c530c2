"""The commands that erase, and that read a minimal workspace's pseudonyms."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from records.errors import RingtraceError
from ringtrace.cli.contents import contents
from ringtrace.cli.options import OutOption, PathsArgument, WorkspaceOption, opened
from ringtrace.cli.terminal import counted, deliver, passwords, say

if TYPE_CHECKING:
    from casefile.erased import Erasure

SHOWN = 10


def register(app: typer.Typer) -> None:
    for command in (erase, pseudonyms):
        app.command()(command)


def erase(
    context: typer.Context,
    calls: Annotated[
        list[str] | None, typer.Argument(metavar="CALL", help="Names or ids from `export calls`.")
    ] = None,
    imports: Annotated[
        list[int] | None,
        typer.Option("--import", metavar="NUMBER", min=1, max=2**62, help="A file, from `export imports`."),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="For the audit log, which keeps it.")] = "",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Show what would go with these calls or imports, and erase it from every store for good."""
    from casefile.erased import PasswordNeeded

    if not calls and not imports:
        raise typer.BadParameter("Give CALL or --import NUMBER.")
    with opened(context) as target:
        foreseen = target.erase(calls or [], imports=imports or [], dry_run=True)
    for line in _lines(foreseen):
        say(line)
    if not yes and not (sys.stdin.isatty() and typer.confirm("Erase? It cannot be undone.", err=True)):
        raise RingtraceError("Nothing was erased. --yes goes ahead without asking.")
    with opened(context) as target:
        try:
            done = target.erase(calls or [], imports=imports or [], reason=reason, password=passwords())
        except PasswordNeeded as error:
            raise RingtraceError(f"{error} Run this in a terminal, or set RINGTRACE_PASSWORD.") from error
    for one in done.redactions:
        say(f"Redacted {one.path}: SHA-256 {one.before} is now {one.after}.")
    say(f"Erased {counted(len(done.calls), 'call')} and {counted(len(done.imports), 'import')}.")
    say(f"{contents(target)} Backups and exports that were made earlier still hold what was erased.")


def pseudonyms(
    context: typer.Context, paths: PathsArgument, out: OutOption = None, workspace: WorkspaceOption = None
) -> None:
    """List what a minimal workspace calls each name and number in these files."""
    with opened(context) as target:
        found = target.pseudonyms(paths, password=passwords())
    deliver(found, out)


def _lines(erasure: "Erasure") -> Iterator[str]:
    if erasure.calls:
        yield f"This erases {counted(len(erasure.calls), 'call')}: {_some(erasure.calls.values())}."
    if erasure.imports:
        files = _some(f"{path} (import {number})" for number, path in erasure.imports.items())
        yield f"It deletes {files}, with {counted(erasure.transfers, 'transfer')}."
    for one in erasure.redactions:
        yield f"It replaces {one.path} with a copy that lacks the call in row {_some(map(str, one.rows))}."
    if erasure.work:
        work = ", ".join(counted(number, kind.removesuffix("s")) for kind, number in erasure.work.items())
        yield f"People's work on it goes too, with their notes: {work}."
    if erasure.blanked:
        yield f"These become (erased) in the notes and cases that stay: {_some(erasure.blanked)}."
    yield "Searches and console queries that repeat what is erased lose their words."
    if erasure.held:
        yield f"These uploads hold it too, and will have to be sent again: {_some(erasure.held)}."
    if erasure.copies:
        yield f"It deletes the casefile as it was before upgrades: {_some(erasure.copies)}."
    if erasure.refit:
        yield "The mixture learnt from these rows. It is fitted again, so other flags may change."
    if erasure.calls_kept or erasure.transfers_kept:
        kept = f"{counted(erasure.calls_kept, 'call')} and {counted(erasure.transfers_kept, 'transfer')}"
        yield f"It keeps {kept} that other files supplied too."
    if erasure.not_blanked:
        yield f"It leaves these in notes, since other evidence has them: {_some(erasure.not_blanked)}."
    if erasure.duplicates:
        yield f"It keeps other transcripts of the same recording: {_some(erasure.duplicates)}."
    if erasure.backups:
        yield f"It does not touch {_some(erasure.backups)}."


def _some(items: Iterable[str]) -> str:
    listed = list(items)
    return ", ".join(listed[:SHOWN]) + (f" and {len(listed) - SHOWN:,} more" if listed[SHOWN:] else "")
