"""One sentence on what a workspace holds."""

import ringtrace
from ringtrace.cli.terminal import counted


def contents(workspace: "ringtrace.Workspace") -> str:
    from casefile import ledger, listings
    from casefile.folder import Casefile

    with Casefile(workspace.path).read() as db:
        held = {"call": listings.counts(db), "transfer": ledger.counts(db)}
    sentences = [
        f"{counted(total, noun)}: " + ", ".join(f"{count:,} {status}" for status, count in counts.items())
        for noun, counts in held.items()
        if (total := sum(counts.values()))
    ]
    return f"The workspace has {'; and '.join(sentences) or 'no calls and no transfers'}."
