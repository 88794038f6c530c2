"""The words of a trace. Importing this loads nothing heavy, so the command line may."""

from enum import StrEnum


class Rule(StrEnum):
    """Which money a payment is made of, when the account holds both traced money and its own."""

    OWN_FIRST = "own-first"
    TRACED_FIRST = "traced-first"


class Outcome(StrEnum):
    """Where traced money ended."""

    HELD = "held"  # in an account whose statement shows it
    LAST_SEEN = "last seen"  # in an account with no balance known since
    MISSING_ROWS = "missing rows"
    PARTY = "party"
    CASH = "cash"
    VOUCHER = "voucher"
    CARD = "card"
    FEES = "fees"
    OVERDRAFT = "overdraft"
    VICTIM = "victim"
    NOT_FOLLOWED = "not followed"


class Action(StrEnum):
    FREEZE = "freeze"
    FREEZE_AND_REQUEST = "freeze and request statement"
    RULE_OUT_VICTIM = "rule out a victim"
    REQUEST = "request statement"
    IDENTIFY = "identify payee"
    TRACE_FURTHER = "trace further"
