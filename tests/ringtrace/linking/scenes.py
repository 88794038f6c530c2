"""A casefile in which a test says what each call names and how it was scored. No model or graph runs."""

import random

import polars as pl

from casefile import calls, decisions, links, members, namings, rings, scores, verdicts
from casefile.folder import Casefile
from ingest.transcript import prepare
from records.frames import CALLS, SCORES, Scoring, conform
from records.links import MENTIONS
from ringtrace import similarity
from ringtrace.linking import link


def named(kind, value, role="unclear", weight=1.0, **more):
    return {
        "kind": kind,
        "value": value,
        "key": value,
        "weight": weight,
        "role": role,
        "quote": value,
        **more,
    }


def account(value, role="pay to", **more):
    return named("account", str(value), role, **more)


def phone(value, role="contact", **more):
    return named("phone", str(value), role, **more)


def gibberish(seed):
    return "".join(map(chr, random.Random(seed).choices(range(0xAC00, 0xD7A4), k=60)))


class Scene:
    def __init__(self, folder):
        self.casefile = Casefile.create(folder)

    def add(self, status="flagged", words=None, **mentions):
        """Each keyword is a call's name and id, with what it names. Its words are like no other's."""
        words = words or [gibberish(name) for name in mentions]
        texts, turns = prepare(pl.DataFrame({"call": list(mentions), "text": words}))
        rows = [{"call": name, **mention} for name, said in mentions.items() for mention in said]
        with self.casefile.write() as db:
            calls.add(
                db, pl.concat([CALLS.to_frame(), texts.with_columns(name="call")], how="diagonal"), turns
            )
            members.enrol(db, list(mentions))
            namings.save(db, mentions, pl.DataFrame(rows, MENTIONS))
        self.score(status, *mentions)

    def score(self, status, *names):
        given = pl.DataFrame(
            [{"call": name, "flagged": status == "flagged", "status": status} for name in names], SCORES
        )
        empty = {table: schema.to_frame() for table, schema in scores.TABLES.items()}
        with self.casefile.write() as db:
            scores.save(
                db,
                Scoring(**{**empty, "scores": conform(given.with_columns(model=pl.lit("m")), SCORES)}),
                "m",
                None,
            )
            link(db, names)

    def judge(self, name, verdict):
        with self.casefile.write() as db:
            verdicts.record(db, name, verdict)
            link(db, [name])

    def decide(self, decision, *pairs):
        """Every link of these pairs, each written as `a b`."""
        ids = [row["link"] for row in self.links().to_dicts() if f"{row['a']} {row['b']}" in pairs]
        with self.casefile.write() as db:
            decisions.record(db, ids, decision, "", "수사관")
            link(db)

    def remove(self, name):
        with self.casefile.write() as db:
            similarity.forget(db, [name])
            db.execute("DELETE FROM calls WHERE id = ?", (name,))
            link(db)

    def links(self):
        with self.casefile.read() as db:
            return links.listing(db)

    def rings(self):
        """Each ring's members, by its id."""
        with self.casefile.read() as db:
            return {
                ring: sorted(rings.members_of(db, rings.number_of(db, ring)))
                for ring in rings.listing(db)["ring"]
            }

    def groups(self):
        return sorted(self.rings().values())

    def raised(self):
        with self.casefile.read() as db:
            return [
                name for (name,) in db.execute("SELECT id FROM members WHERE raised IS NOT NULL ORDER BY id")
            ]
