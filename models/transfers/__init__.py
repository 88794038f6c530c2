"""Flags on transfers: how the accounts at their ends behaved, against a mixture fitted on normal traffic."""
