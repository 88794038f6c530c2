"""What benchmarks.commands runs, in this order. A {kind} is a value of that kind from the workspace."""

from typing import NamedTuple

from ringtrace.cli.exports import TABLES

CYPHER = "MATCH (c:Call) WHERE c.flagged RETURN c.name AS name, c.score AS score ORDER BY score DESC LIMIT 20"
PATTERN = "fan-in"  # benchmarks.pages times every one


class Job(NamedTuple):
    line: str
    reads: bool = False  # and so can be repeated
    apart: str = ""  # the folder of another workspace that it works in


def _reads(*lines: str) -> list[Job]:
    return [Job(line, reads=True) for line in lines]


COMMANDS = [
    *_reads(*(f"export {table}" for table in TABLES), "query {cypher}", f"query --saved {PATTERN}"),
    *_reads("trace", "trace {account}", "similar {call}", "check"),
    Job("links accept {link}"),
    Job("links reject {link}"),
    Job("links undo {link}"),
    Job("ingest new-1001"),
    Job("undo {import} --yes"),
    Job("erase {doomed} --reason benchmark --yes"),
    Job("rescore"),
    Job("rebuild"),
    Job("backup first.zip"),
    Job("restore first.zip", apart="first-restored"),
]

METHODS = [
    *_reads(*(f"{table}()" for table in TABLES), "verdict_calls()", "query({cypher!r})"),
    *_reads(f"saved_query({PATTERN!r})", "trace()", "trace({account!r})", "similar({call!r})", "check()"),
    Job("freeze_requests(workspace.trace(), 'requests')"),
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
]

# The rest cost the same whatever the workspace holds, and whichever its store is.
OTHER_COMMANDS = [
    *_reads("--help", "layouts list", "classify new-1001/calls.csv"),
    Job("layouts add unknown.csv at=a from_account=b to_account=c amount=d --kind transfers --name timed"),
    Job("layouts remove timed"),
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
    Job("evaluate transactions transactions.csv --seeds 1 --out transaction-results"),
    Job("train transfers new-1004/transfers.csv --out transfer-model"),
    Job("train calls labelled.csv --steps 20 --out call-model"),
    Job("evaluate calls labelled.csv --steps 20 --seeds 1 --only attention --out call-results"),
]

OTHER_METHODS = [Job("pseudonyms('new-1001')", reads=True, apart="minimal")]

FUNCTIONS = [
    *_reads(
        "saved_queries()", "list_layouts()", "classify('new-1001/calls.csv')", "classify_texts({text!r})"
    ),
    *_reads("classify_batches('new-1001/calls.csv').__next__()"),
    Job("add_layout('unknown.csv', {columns}, kind='transfers', name='called')"),
    Job("remove_layout('called')"),
    Job("demo('called-demo')"),
    Job("train_transactions('normal.csv', 'called-transaction-model')"),
    *_reads("score_transactions('transactions.csv', 'called-transaction-model')"),
    Job("evaluate_transactions('transactions.csv', 'called-transactions', seeds=1)"),
    Job("train_transfers('new-1004/transfers.csv', 'called-transfer-model')"),
    Job("train_calls('labelled.csv', 'called-call-model', steps=20)"),
    Job("evaluate_calls('labelled.csv', 'called-calls', steps=20, seeds=1, only=['attention'])"),
]
