"""What the import pages call things. Each is translated where it is shown."""

WAYS = {
    "command": "Command line",
    "upload": "Upload",
    "transcript": "Pasted transcript",
    "report": "Typed report",
}
OUTCOMES = {
    "read": ("File read", "good"),
    "refused": ("File refused", "danger"),
    "skipped": ("File skipped", "neutral"),
    "undone": ("Import undone", "neutral"),
    "partly": ("Partly read", "warning"),
    "password": ("Needs a password", "warning"),
    "columns": ("Unknown columns", "warning"),
}
KINDS = {
    "statement": "Bank statement",
    "transfers": "Table of transfers",
    "reports": "Reports by victims",
    "calls": "Call transcripts",
}
FORMS = ("Separated text", "Plain text", "Web page")
WORK = {
    "verdicts": "Verdicts given",
    "assignments": "Assignments made",
    "decisions": "Decisions on links",
    "freezes": "Steps of a freeze",
    "cases": "Entries in cases",
    "pictures": "Pictures of saved views, which must be saved again",
}
CHANNELS = {"계좌이체": "By bank transfer", "현금": "In cash", "상품권": "In gift vouchers"}
STAGES = (
    "Waiting for another command to finish",
    "Opening files",
    "Reading",
    "Matching transfers",
    "Scoring transfers",
    "Writing transfers to the graph",
    "Extracting",
    "Writing the graph",
    "Scoring",
    "Linking",
    "Finding what goes",
    "Removing",
)
_WHEN = {"at": "Date and time", "date": "Date only", "time": "Time of day"}
_ENDS = {
    "amount": "Amount",
    "from_account": "Payer's account",
    "from_bank": "Payer's bank",
    "to_account": "Payee's account",
    "to_bank": "Payee's bank",
    "to_name": "Payee's name",
}
# By kind of table, what a column can be.
ROLES = {
    "statement": _WHEN
    | {
        "out": "Withdrawn",
        "in": "Deposited",
        "amount": "Amount, in or out",
        "direction": "Whether in or out",
        "balance": "Balance afterwards",
        "name": "Other party's name",
        "other_account": "Other party's account",
        "other_bank": "Other party's bank",
        "how": "Kind of transaction",
        "memo": "Memo text",
        "own_account": "This statement's account",
        "own_bank": "This statement's bank",
        "holder": "This statement's holder",
    },
    "transfers": _WHEN
    | _ENDS
    | {"from_name": "Payer's name", "how": "Kind of transaction", "memo": "Memo text"},
    "reports": _WHEN
    | _ENDS
    | {
        "from_name": "Victim's name",
        "case_number": "Case number",
        "how": "How it was paid",
        "method": "Kind of scam",
        "pretext": "Who the caller claimed to be",
        "caller": "Caller's number",
    },
    "calls": {"text": "What was said", "id": "Name of the call"}
    | _WHEN
    | {
        "caller": "Caller's number",
        "callee": "Number called",
        "speaker": "Who speaks",
        "turn": "Order of turns",
        "offset": "When the turn starts",
    },
}
MESSAGES = (
    *WAYS.values(),
    *(label for label, _ in OUTCOMES.values()),
    *KINDS.values(),
    *FORMS,
    *WORK.values(),
    *CHANNELS.values(),
    *STAGES,
    *(label for roles in ROLES.values() for label in roles.values()),
)
