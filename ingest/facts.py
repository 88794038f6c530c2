"""From matched cues to facts: each one's act, subject, object and qualifiers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ingest.cuebook import QUALIFIERS
from ingest.grammar import ACTS, CALLER, NONE, RELATIONS, VICTIM, Grammar, signalled
from ingest.stretches import Ints, Partition, Stretches, firsts

# All in syllables from a cue.
CLAUSE_REACH = 30  # the cap on a clause that has no ending in sight
NEXT_REACH = 4  # a negation or a wish is part of the cue's own verb
LATER_REACH = 150  # a screening question runs on for a paragraph before its negation
NEIGHBOUR_REACH = 60  # beyond the cue's clause: about two short sentences

MENTION = RELATIONS.index("mention")
STATEMENT, WISH = ACTS.index("statement"), ACTS.index("wish")
FAMILY = np.array([name.split("=")[0] for name in QUALIFIERS])
IS_PRETEXT, IS_ACTION = FAMILY == "institutional_pretext", FAMILY == "requested_action"
# Words of time do not travel: in the next sentence they are mostly about something else.
TRAVELS = np.isin(FAMILY, ["coercion", "transfer_channel", "requested_action"])
# A demand that is denied, feared or the customer's own asks nothing of the listener.
IS_MEANT = np.isin(ACTS, ["statement", "question", "demand"])


@dataclass(frozen=True)
class Facts:
    """A batch's facts in the order spoken. A cue's kind is its relation; subject and object are kinds too."""

    cues: Stretches
    act: Ints
    subject: Ints
    object: Ints


@dataclass(frozen=True)
class Reading:
    """The cues matched in a batch, read by a grammar."""

    grammar: Grammar
    matches: Stretches
    calls: Partition
    clauses: Partition

    def facts(self) -> Facts:
        cues, own_act = self._cues()
        act = self._acts(cues, own_act)
        mentions = self._mentions()
        subject, object_ = self._ends(cues, act, mentions)

        involved = self.in_call(np.tile(cues.start, 2), np.concatenate([subject, object_]))
        named = self.in_call(mentions.start, mentions.kind)
        first = firsts(named)
        rest = mentions[first[~np.isin(named[first], involved)]]
        rest_cues = Stretches(np.full(len(rest), MENTION), rest.start, rest.end)

        def with_rest(column: Ints, value: Ints | int) -> Ints:
            return np.concatenate([column, np.broadcast_to(value, len(rest))])[order]

        order = np.argsort(np.concatenate([cues.start, rest.start]), kind="stable")
        return Facts(
            Stretches.concat([cues, rest_cues])[order],
            with_rest(act, self._acts(rest_cues, np.full(len(rest), STATEMENT))),
            with_rest(subject, CALLER),
            with_rest(object_, rest.kind),
        )

    def qualifiers(self, facts: Facts) -> tuple[Ints, Ints]:
        """Distinct pairs of a fact's row and a place in QUALIFIERS, in order."""
        grammar, cues, meant = self.grammar, facts.cues, IS_MEANT[facts.act]
        callers = (facts.subject != VICTIM) & meant
        has = grammar.implies[cues.kind] & meant[:, None]
        takes = grammar.takes[cues.kind] & (meant[:, None] | ~IS_ACTION)
        said = signalled(self.matches, grammar.qualifier)
        low, high = self.clauses.widen(cues, CLAUSE_REACH)

        i, j = said.beginning_in(*self.calls.widen(Stretches(cues.kind, low, high), NEIGHBOUR_REACH))
        taken = takes[i, said.kind[j]]
        i, j = i[taken], j[taken]
        distance = np.maximum(said.start[j] + 1 - high[i], low[i] + 1 - said.end[j])
        own = distance <= 0
        has[i[own], said.kind[j[own]]] = True

        # Words that qualify nothing in their own clause go to the caller's nearest fact that takes them.
        spare = np.flatnonzero(callers[i] & TRAVELS[said.kind[j]] & ~np.isin(j, j[own]))
        spare = spare[np.argsort(distance[spare], kind="stable")]
        nearest = spare[firsts(j[spare])]
        has[i[nearest], said.kind[j[nearest]]] = True

        # The caller speaks for the institution that they last claimed, or else are just about to.
        speaks = callers & (cues.kind != MENTION)
        has[np.ix_(~speaks, IS_PRETEXT)] = False
        claims = said[IS_PRETEXT[said.kind]]
        ahead = np.minimum(high + NEIGHBOUR_REACH, self.calls.end_of(cues.start))
        first, after, soon = np.searchsorted(claims.start, [self.calls.start_of(cues.start), high, ahead])
        rows = np.flatnonzero(speaks & (first < soon))
        has[rows, claims.kind[np.maximum(after - 1, first)[rows]]] = True

        # Anyone may mention a thing, so a mention has a pretext only where it is part of the claim.
        j, i = cues.beginning_in(claims.start, claims.end)
        named = callers[i] & (cues.kind[i] == MENTION)
        has[i[named], claims.kind[j[named]]] = True
        fact, qualifier = np.nonzero(has)
        return fact, qualifier

    def in_call(self, position: Ints, entity: Ints) -> Ints:
        """One number for each entity of each call."""
        return self.calls.part[position].astype(np.int64) * len(self.grammar.entities) + entity

    def _cues(self) -> tuple[Stretches, Ints]:
        """The first cue of each relation in each clause, and the act under which it is listed."""
        matched = self.matches[(self.grammar.relation != NONE)[self.matches.kind]]
        cues = signalled(matched, self.grammar.relation)
        rows = np.flatnonzero(~self._vetoed(cues))

        start = cues.start[rows]
        capped = start - (start - self.clauses.start_of(start)) % (2 * CLAUSE_REACH)
        rows = rows[firsts(capped * len(RELATIONS) + cues.kind[rows])]
        return cues[rows], self.grammar.own_act[matched.kind[rows]]

    def _vetoed(self, cues: Stretches) -> NDArray[np.bool_]:
        def keys(stretches: Stretches, position: Ints) -> Ints:
            return stretches.kind.astype(np.int64) * (len(self.calls.part) + 1) + position

        def any_between(kind_of_cue: Ints, low: Ints, high: Ints) -> NDArray[np.bool_]:
            vetoes = signalled(self.matches, kind_of_cue)
            ordered = np.sort(keys(vetoes, vetoes.start))
            return np.searchsorted(ordered, keys(cues, low)) < np.searchsorted(ordered, keys(cues, high))

        in_clause = any_between(self.grammar.veto, *self.clauses.widen(cues, CLAUSE_REACH))
        return in_clause | any_between(self.grammar.lasting_veto, self.calls.start_of(cues.start), cues.start)

    def _acts(self, cues: Stretches, own_act: Ints) -> Ints:
        clause_end = self.clauses.end_of(cues.end - 1)
        scopes = {
            "next": (cues.end - 1, np.minimum(clause_end, cues.end + NEXT_REACH + 1)),
            "later": (cues.start, np.minimum(clause_end, cues.end + LATER_REACH)),
            "clause": self.clauses.widen(cues, CLAUSE_REACH),
        }
        act = own_act.copy()
        for scope, (low, high) in scopes.items():
            signs = signalled(self.matches, self.grammar.act_in[scope])
            i, j = signs.beginning_in(low, high)
            allowed = self.grammar.allows_act[cues.kind[i], signs.kind[j]]
            np.maximum.at(act, i[allowed], signs.kind[j[allowed]])
        return act

    def _mentions(self) -> Stretches:
        """Entities as named, less those inside a longer name of the same type: 은행 in 국민은행."""
        named = signalled(self.matches, self.grammar.entity)
        type_ = self.grammar.entity_type[named.kind]
        order = np.argsort(type_, kind="stable")
        end = (type_ * (len(self.calls.part) + 1) + named.end)[order]
        reaches_further = np.diff(np.maximum.accumulate(end), prepend=0) > 0
        return named[np.sort(order[reaches_further])]

    def _ends(self, cues: Stretches, act: Ints, mentions: Stretches) -> tuple[Ints, Ints]:
        grammar = self.grammar
        i, j = mentions.beginning_in(*self.clauses.widen(cues, CLAUSE_REACH))
        distance = np.maximum(mentions.start[j] - cues.end[i], cues.start[i] - mentions.end[j]).clip(0)

        def fitting(ranks: Ints, otherwise: Ints, usable: Ints) -> Ints:
            rank = ranks[cues.kind[i[usable]], mentions.kind[j[usable]]]
            pairs = usable[np.lexsort((distance[usable], rank))[np.count_nonzero(rank == NONE) :]]
            best = pairs[firsts(i[pairs])]
            chosen = otherwise.copy()
            chosen[i[best]] = mentions.kind[j[best]]
            return chosen

        by_victim = (grammar.subject_rank[cues.kind, VICTIM] != NONE) | (act == WISH)
        speaker, listener = np.where(by_victim, VICTIM, CALLER), np.where(by_victim, CALLER, VICTIM)
        subject = fitting(grammar.subject_rank, speaker, np.flatnonzero(~by_victim[i]))
        action = grammar.action[cues.kind]
        fallback = np.where((action != NONE) & IS_MEANT[act], action, listener)
        return subject, fitting(grammar.object_rank, fallback, np.flatnonzero(mentions.kind[j] != subject[i]))
