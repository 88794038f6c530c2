"""What benchmarks.commands runs, in this order. A {kind} is a value of that kind from the workspace."""

from typing import NamedTuple

from graph.saved import patterns
from ringtrace.cli.exports import TABLES


class Job(NamedTuple):
    line: str
    reads: bool = False  # and so can be repeated
    apart: str = ""  # the folder of another workspace that it works in


def _reads(*lines: str) -> list[Job]:
    return [Job(line, reads=True) for line in lines]


COMMANDS = [
    *_reads("--help", *(f"export {table}" for table in TABLES), "query {cypher}"),
    *_reads(*(f"query --saved {pattern.name}" for pattern in patterns())),
    *_reads("trace", "trace {account}", "similar {call}", "check", "layouts list"),
    *_reads("classify new-1001/calls.csv"),
    Job("links accept {link}"),
    Job("links reject {link}"),
    Job("links undo {link}"),
    Job("layouts add unknown.csv at=a from_account=b to_account=c amount=d --kind transfers --name timed"),
    Job("layouts remove timed"),
    Job("ingest new-1001"),
    Job("undo {import} --yes"),
    Job("erase {doomed} --reason benchmark --yes"),
    Job("rescore"),
    Job("rebuild"),
    Job("backup first.zip"),
    Job("restore first.zip", apart="first-restored"),
    Job("demo --no-serve", apart="demo"),
    Job("ingest new-1001 --minimal", apart="minimal"),
    Job("pseudonyms new-1001", reads=True, apart="minimal"),
    Job("users add first"),
    Job("users add second"),
    Job("users role second investigator"),
    Job("users passwd second"),
    Job("users token add second"),
    *_reads("users list", "users token list"),
    Job("users token revoke 1"),
    Job("users remove second"),
    Job("train transactions normal.csv --out transaction-model"),
    *_reads("score transactions.csv --model transaction-model"),
    Job("evaluate transactions transactions.csv --seeds 1"),
    Job("train transfers new-1004/transfers.csv --out transfer-model"),
    Job("train calls labelled.csv --steps 20 --out call-model"),
    Job("evaluate calls labelled.csv --steps 20 --seeds 1 --only attention"),
]

METHODS = [
    *_reads(*(f"{table}()" for table in TABLES), "verdict_calls()", "query({cypher!r})"),
    *_reads("saved_query('fan-in')", "trace()", "trace({account!r})", "similar({call!r})", "check()"),
    Job("freeze_requests(workspace.trace({account!r}), 'requests')"),
    Job("record_verdict({call!r}, 'confirmed')"),
    Job("assign_call({call!r}, '')"),
    Job("decide({link!r}, 'accepted')"),
    Job("ingest('new-1002')"),
    Job("undo({imports})"),
    Job("erase({doomed!r}, reason='benchmark')"),
    Job("rescore()"),
    Job("rebuild()"),
    Job("backup('second.zip')"),
    Job("restore('second.zip')", apart="second-restored"),
    Job("pseudonyms('new-1001')", reads=True, apart="minimal"),
]
