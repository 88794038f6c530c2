"""From a pseudonym back to what it stands for, for someone who has the key and the original files."""

from collections.abc import Iterable

import polars as pl

from casefile.folder import Casefile
from ingest.details import find_details
from ingest.identifiers import find_identifiers
from ingest.readers import Refusal, SourceFile
from ingest.transcript import prepare
from records.errors import RingtraceError
from ringtrace.minimal.calls import mentions, nameless
from ringtrace.minimal.disguise import Disguise
from ringtrace.minimal.files import Sieve


def pseudonyms(casefile: Casefile, files: Iterable[SourceFile | Refusal]) -> pl.DataFrame:
    seen: dict[str, str] = {}
    sieve = Sieve(disguise := Disguise.of(casefile, seen))
    for file in sieve.through(files):
        if isinstance(file, Refusal):
            raise RingtraceError(str(sieve.refusals[-1]))
        if file.calls.height:
            raw = file.calls.with_columns(call=pl.int_range(pl.len()).cast(pl.String))
            texts = prepare(raw)[0]
            found = raw.with_columns(texts["text"])
            nameless(disguise, found)
            mentions(disguise, pl.concat([find_identifiers(found), find_details(texts)]))
    return pl.DataFrame(list(seen.items()), {"pseudonym": pl.String, "value": pl.String}, orient="row")
