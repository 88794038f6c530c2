"""The few hashes by which a call is indexed."""

import zlib
from collections.abc import Sequence

import numpy as np

from models.calls.ragged import Indices
from models.similarity.grams import PHRASE, Hashes, Keys, distinct, in_chunks, pack, syllables_in
from models.similarity.recordings import bare

ONE_IN = 8
FEWEST = 48
CHARACTERS = 60_000  # hashed at once


def sketch(texts: Sequence[str], calls: Indices) -> Keys:
    """Sorted, pack(hash, call): each text's lowest hashes, and one of all its words.

    Casefiles hold these, so a change to them needs a new format that indexes every call again.
    """
    whole = np.array([zlib.crc32(bare(text)) for text in texts], dtype=np.uint32)
    # The last bit tells the two kinds apart.
    parts = [pack(whole | 1, calls)]
    for chunk in in_chunks(map(len, texts), CHARACTERS):
        place, low = _lowest(texts[chunk])
        # The lowest hashes all begin with zeros, and the index spreads hashes by how they begin.
        parts.append(pack(low.byteswap() >> 1 << 1, calls[chunk][place]))
    return distinct(np.concatenate(parts))


def _lowest(texts: Sequence[str]) -> tuple[Indices, Hashes]:
    codes, offsets = syllables_in("".join(texts))
    ends = offsets.searchsorted(np.cumsum([len(text) for text in texts]))
    counts = np.diff(ends, prepend=0)
    # Two texts are sampled by one rule, so what the longer keeps of a shared passage, the shorter keeps too.
    limits = (np.clip(FEWEST / counts.clip(1), 1 / ONE_IN, 1) * 0xFFFFFFFF).astype(np.uint32)
    hashes = PHRASE.hashes(codes)
    places = np.flatnonzero(hashes <= limits.repeat(counts)[: len(hashes)])
    call = ends.searchsorted(places, "right")
    within = places + PHRASE.order <= ends[call]
    return call[within], hashes[places[within]]
