import random
import unicodedata

import pytest

from casefile import letters, phrases
from casefile.folder import Casefile


def store(db, number, name, text):
    db.execute("INSERT INTO calls (number, id, name) VALUES (?, ?, ?)", (number, str(number), name))
    db.execute("INSERT INTO texts VALUES (?, ?)", (number, text))


def plain(text):
    return "".join(c for c in text.lower() if c.isalnum() or c == "*")


@pytest.mark.parametrize("seed", range(3))
def test_the_index_finds_what_reading_every_call_finds(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(phrases, "LARGEST", 600)
    chance, held = random.Random(seed), {}

    def words(most):
        return "".join(chance.choices("가나다각aA1* \n-😀\0", k=chance.randrange(most)))

    with Casefile.create(tmp_path).write() as db:
        for number in range(1, 90):
            held[number] = words(6), words(60)
            store(db, number, *held[number])
            if chance.random() < 0.15:
                gone = chance.choice(list(held))
                db.execute("DELETE FROM calls WHERE number = ?", (gone,))
                del held[gone]
            if chance.random() < 0.5:
                phrases.catch_up(db)
                assert not phrases.behind(db)
            for phrase in {plain(words(9)) for _ in range(6)}:
                for part, found in enumerate(phrases.find(db, phrase)):
                    having = [
                        n for n, parts in held.items() if len(phrase) > 1 and phrase in plain(parts[part])
                    ]
                    assert sorted(found) == having


def test_calls_that_come_one_by_one_leave_few_segments(tmp_path):
    with Casefile.create(tmp_path).write() as db:
        for number in range(1, 101):
            store(db, number, "이름", "여보세요 누구세요")
            phrases.catch_up(db)
        assert db.execute("SELECT count(*) FROM phrase_segments").fetchone()[0] <= 7


@pytest.mark.parametrize(
    "change",
    ["DELETE FROM calls WHERE number = 2", "UPDATE texts SET text = '' WHERE call = 2"],
)
def test_nothing_of_a_call_stays_in_the_file(tmp_path, change):
    casefile, secret = Casefile.create(tmp_path), "쀍뛣"
    pair = phrases._pairs(letters.folded(secret)).astype(phrases.STORED).tobytes()

    def on_disk():
        return pair in b"".join(path.read_bytes() for path in tmp_path.glob("casefile.sqlite*"))

    with casefile.write() as db:
        store(db, 1, "첫째", "여보세요")
        store(db, 2, "둘째", f"여보세요 {secret}")
        phrases.catch_up(db)
    assert on_disk()
    with casefile.write() as db:
        db.execute(change)
    assert not on_disk()
    with casefile.read() as db:
        assert phrases.find(db, "보세")[1].tolist() == [1]


def test_a_match_is_placed_across_spaces_and_lines():
    text = "😀 안전 계\n좌로, 안전계좌 12**34"
    wanted = letters.letters(unicodedata.normalize("NFD", "안전-계좌"))
    assert [text[start:end] for start, end in letters.spans(text, wanted)] == ["안전 계\n좌", "안전계좌"]
    assert letters.spans(text, "1234") == letters.spans(text, "") == []
