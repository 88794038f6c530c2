"""The `trace` command, and its summary for people."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from records.tracing import Action, Outcome, Rule
from ringtrace.cli.options import UncheckedOutOption, WorkspaceOption, check_out, log_reading, opened
from ringtrace.cli.terminal import counted, deliver, say

if TYPE_CHECKING:
    import polars as pl

    from graph.tracing import Trace

LINES_A_LIST = 10

RULES = {
    Rule.OWN_FIRST: "an account spends its own money first. A payment carries traced money only as far as it "
    "takes the balance below the traced amount.",
    Rule.TRACED_FIRST: "traced money leaves first, however much of its own the account has. Payees may have "
    "been paid honestly: take them as leads.",
}
OUTCOMES = {
    Outcome.CASH: "left as cash",
    Outcome.VOUCHER: "left as vouchers",
    Outcome.CARD: "went on card purchases",
    Outcome.PARTY: "went to payees with no known account",
    Outcome.FEES: "went on bank fees",
    Outcome.OVERDRAFT: "repaid overdrafts",
    Outcome.HELD: "still sits in accounts, by their statements",
    Outcome.LAST_SEEN: "was last seen in accounts with no balance since",
    Outcome.MISSING_ROWS: "is unaccounted for, where statements lack rows",
    Outcome.VICTIM: "is in victims' accounts",
    Outcome.NOT_FOLLOWED: "went on past the limit of hops",
}
LISTS = {
    "Accounts to freeze": (Action.FREEZE, Action.FREEZE_AND_REQUEST),
    "Accounts to freeze once you have ruled out a victim": (Action.RULE_OUT_VICTIM,),
    "Statements to request, for rows that are missing": (Action.REQUEST,),
    "Payees for the paying bank to identify": (Action.IDENTIFY,),
    "Not followed beyond": (Action.TRACE_FURTHER,),
}


def trace(
    context: typer.Context,
    account: Annotated[
        list[str] | None,
        typer.Argument(metavar="ACCOUNT", help="With or without its bank. Leave it out for every report."),
    ] = None,
    report: Annotated[
        str | None, typer.Option(metavar="CASE", help="Start from the report with this case number.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Only the money paid in from this time on.")
    ] = None,
    hops: Annotated[
        int | None, typer.Option(metavar="NUMBER", min=0, help="Show no more than this many hops.")
    ] = None,
    rule: Annotated[Rule, typer.Option(help="Which of an account's money it spends first.")] = Rule.OWN_FIRST,
    summary: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write where the money ended, as a table."),
    ] = None,
    requests: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write a freeze request for each bank into this new folder."),
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="ACCOUNT", help="Leave this account out of the requests.")
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="ACCOUNT", help="Request this account too: you have ruled out a victim."),
    ] = None,
    out: UncheckedOutOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Follow money forward in time, and say which accounts to freeze."""
    if summary and out and summary.resolve() == out.resolve():
        raise typer.BadParameter("--out and --summary name the same file.")
    if (leave_out or include) and not requests:
        raise typer.BadParameter("--leave-out and --include go with --requests.")
    with opened(context, graph=True) as source:
        check_out(out)
        check_out(summary)
        typed = " ".join(account) if account else None
        found = source.trace(typed, report=report, since=since, hops=hops, rule=rule)
    log_reading(context, "trace", source.path)
    written = []
    if requests:
        written = source.freeze_requests(found, requests, leave_out=leave_out or (), include=include or ())
    deliver(found.transfers, out)
    if summary:
        deliver(found.endings, summary)
    for line in _summary(found, report, since):
        say(line)
    for path in written:
        say(f"Wrote {path}.")


def _summary(found: "Trace", report: str | None, since: str | None) -> Iterator[str]:
    start = f"paid into {found.account}" if found.account else f"reported in {report or 'all cases'}"
    start += f" since {since}" if since else ""
    yield f"{found.paid_in:,} won {start}, followed through {counted(found.transfers.height, 'transfer')}."
    if not found.paid_in:
        return
    if found.came_back:
        yield f"{found.came_back:,} won came round and was paid in again. It is counted once."
    if found.victim:
        yield "This is a victim's account, and every deposit was followed. --report follows the loss alone."
    elif found.account:
        yield "Every deposit counts, honest or not. --since and --report narrow that."
    yield f"Rule for mixed funds: {RULES[found.rule]}"
    yield ""
    endings = found.endings
    for outcome, words in OUTCOMES.items():
        if amount := endings.filter(outcome=outcome.value)["amount"].sum():
            yield f"{amount:>16,}  {words}"
    for heading, actions in LISTS.items():
        if (listed := endings.filter(endings["action"].is_in([action.value for action in actions]))).height:
            yield from ("", f"{heading}:", *_lines(listed))
    if found.rule is Rule.OWN_FIRST and endings["own_money_spent"].sum():
        yield from (
            "",
            "To see who was paid with what this rule counts as a holder's own: --rule traced-first.",
        )


def _lines(endings: "pl.DataFrame") -> Iterator[str]:
    for ending in endings.head(LINES_A_LIST).iter_rows(named=True):
        yield f"{ending['amount']:>16,}  {'; '.join(filter(None, _about(ending)))}"
    if (rest := endings[LINES_A_LIST:]).height:
        yield f"{rest['amount'].sum():>16,}  in {rest.height:,} more: --summary FILE lists all"


def _about(ending: dict[str, Any]) -> Iterator[str | None]:
    from records.account import bank_name

    account = ending["account"] or ""
    bank = bank_name(account.partition(":")[0]) if ":" in account else None
    account = " ".join(filter(None, [account, bank, ending["holder"]]))
    if ending["outcome"] == Outcome.PARTY:
        yield ending["counterparty"] or "no name"
        yield f"first paid at {ending['first_at']}{account and ' from '}{account}"
    else:
        yield account
    if ending["balance"] is not None:
        yield f"balance {ending['balance']:,} at {ending['balance_at']}"
    if ending["outcome"] in (Outcome.LAST_SEEN, Outcome.MISSING_ROWS):
        yield f"request its statement from {ending['first_at'].date()}"
    if ending["own_money_spent"]:
        yield f"has since paid out {ending['own_money_spent']:,}, counted as its own"
    yield from (ending["caution"], ending["doubts"])
