"""The names by which anyone in a call is addressed or introduced, victims among them."""

import re
from collections.abc import Iterator

from ingest.details import names
from ingest.details.sightings import CLASS_OF
from ingest.squeezed import Squeezed

_NAME = "[가-힣]{3,4}?"
_ADDRESSED = re.compile(
    rf"\b({_NAME})\s?(?:(씨)|님|고객|선생|본인|{'|'.join(CLASS_OF)})"
    rf"|(?:저는|이름[은이]|성함[은이])\s({_NAME})(?:입니|이[라에고]|라고|예요|\b)"
)
# In points. Any word can stand before 고객 or 본인, and few but names before 씨.
_LEAST, _LEAST_BEFORE_SSI = 5, 3


def addressed(text: str) -> Iterator[str]:
    for before, ssi, after in _ADDRESSED.findall(text):
        name = before or after
        if names.ending_at(name, len(name)) == name:
            points = names.points(Squeezed.unspaced(name), 0, name, names.Context())
            if points >= (_LEAST_BEFORE_SSI if ssi else _LEAST):
                yield name
