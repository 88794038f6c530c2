"""What a minimal workspace holds in place of an identifier.

A number becomes 20 digits, which no account or phone has. The first two say what linking needs to know of it.
Any other text becomes a word for its kind, and 16 letters.
"""

import re

ACCOUNT, PHONE, OFFICE_PHONE = "90", "91", "92"
DIGITS, LETTERS = 18, 16
PERSON = "person"  # a name that is plainly a person's or a company's

NUMBER = rf"9[0-2]\d{{{DIGITS}}}"
OFFICE_NUMBER = rf"{OFFICE_PHONE}\d{{{DIGITS}}}"
PERSONAL = rf"(?i)^{PERSON}-?[a-p]{{{LETTERS}}}$"

NO_WORDS = "This workspace is minimal: it keeps no words and no originals, and this needs them."
NO_RESCORE = (
    "This workspace is minimal: it keeps no words, so nothing can be scored again. Import the original files "
    "into a new one: `ringtrace ingest --minimal --workspace NEW PATH...`, with --model for another model."
)
NO_NUMBERS = "This workspace is minimal: it keeps no real account numbers, and a freeze request needs them."
NO_UPLOADS = (
    "This workspace is minimal, and an upload would wait on its disk. Import with `ringtrace ingest`."
)


def is_pseudonym(text: str) -> bool:
    return bool(re.fullmatch(rf"(?:\d{{0,3}}:)?{NUMBER}|[a-z]+-[a-p]{{{LETTERS}}}", text.strip()))
