import sqlite3

import numpy as np
import pytest

from casefile import wording
from casefile.folder import Casefile


@pytest.fixture
def db(tmp_path):
    with Casefile.create(tmp_path).write() as db:
        db.executemany("INSERT INTO calls (id, name) VALUES (?1, ?1)", [(str(n),) for n in range(1, 301)])
        yield db


def test_the_index_agrees_with_a_set_through_adding_merging_and_removing(db, monkeypatch):
    monkeypatch.setattr(wording, "LARGEST", 4000)
    rng, held, free = np.random.default_rng(0), set(), list(range(1, 301))
    hashes = np.append(rng.integers(1 << 32, size=500), [0, (1 << 32) - 1]).astype(np.uint32)
    for step in range(40):
        calls = [free.pop(rng.integers(len(free))) for _ in range(rng.integers(1, 12))]
        new = {int(h) << 32 | call for call in calls for h in rng.choice(hashes, 50)}
        wording.add(db, calls, np.array(sorted(new), np.uint64))
        held |= new
        if step % 3 == 0:
            gone = set(rng.choice([posting & 0xFFFFFFFF for posting in held], 4).tolist())
            wording.remove(db, [str(call) for call in gone])
            held, free = {posting for posting in held if posting & 0xFFFFFFFF not in gone}, [*free, *gone]
        asked = rng.choice(hashes, 100)
        wanted = set(asked.tolist())
        assert wording.find(db, asked).tolist() == sorted(p for p in held if p >> 32 in wanted)
    assert db.execute("SELECT sum(length(postings)) FROM wording_blocks").fetchone() == (8 * len(held),)
    assert 1 < db.execute("SELECT count(*) FROM wording_segments").fetchone()[0] < 10
    wording.remove(db, [str(n) for n in range(1, 301)])
    assert db.execute("SELECT count(*) FROM wording_blocks").fetchone() == (0,)


def test_an_indexed_call_cannot_be_deleted(db):
    wording.add(db, [1], np.array([7 << 32 | 1], np.uint64))
    with pytest.raises(sqlite3.IntegrityError):
        db.execute("DELETE FROM calls WHERE number = 1")
