"""The note and the name that go with a person's decision."""

from casefile import audit
from casefile.verdicts import LONGEST_AUTHOR, LONGEST_NOTE
from records.errors import RingtraceError


def signed(note: str, author: str) -> tuple[str, str, str]:
    """The note, its author and the time, as they are stored."""
    note, author = note.replace("\r\n", "\n").strip(), author.strip() or audit.current_user()
    if len(note) > LONGEST_NOTE or len(author) > LONGEST_AUTHOR:
        raise RingtraceError(
            f"A note has at most {LONGEST_NOTE:,} characters, and an author's name {LONGEST_AUTHOR}."
        )
    return note, author, audit.now()
