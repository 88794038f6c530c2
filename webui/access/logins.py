"""Checking a password, no more often than a person would try."""

from collections.abc import Hashable

from fastapi import HTTPException

from casefile import audit, passwords, people, sessions
from casefile.access import Access
from webui.access.limits import Allowance

Counts = list[tuple[Allowance, Hashable]]


class Logins:
    """One address runs out of tries long before the name does, so it cannot lock a user out."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._by_pair, self._by_address, self._by_name = (
            Allowance(5, 300),
            Allowance(50, 300),
            Allowance(30, 900),
        )

    def attempt(self, name: str, password: str, address: str) -> str | None:
        """A new session, or None. A try is counted before it is checked, so many at once gain nothing."""
        key = people.written(name).casefold()
        counts: Counts = [(self._by_pair, (key, address)), (self._by_address, address), (self._by_name, key)]
        for taken, (allowance, counted) in enumerate(counts):
            try:
                allowance.take(counted)
            except HTTPException:
                _give_back(counts[:taken])
                raise
        with self._access.read() as db:
            found = people.find(db, name)
        right = passwords.matches(found[1] if found else None, password)
        # A name that is nobody's may be a password typed into the wrong field, so it is not logged.
        with self._access.write(flush=False) as db, audit.acting_as(found[0].name if found else "(unknown)"):
            if not right or people.find(db, name) != found:
                audit.log(db, "failed login", {"address": address})
                return None
            audit.log(db, "login", {"address": address})
            _give_back(counts)
            return sessions.begin(db, name)


def _give_back(counts: Counts) -> None:
    for allowance, counted in counts:
        allowance.give_back(counted)
