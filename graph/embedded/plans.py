"""Keeps a query away from a plan that Ladybug 0.22 runs wrongly.

When it follows an edge, filters on that edge, and goes straight on from the far end, it lets one edge of a
node decide for them all. It chooses such a plan by the sizes of the tables, so each plan has to be read.
"""

import re
from collections import defaultdict
from itertools import pairwise

from graph.tokens import Token, depths, tokenise

_BOX = re.compile(r"^┌─+┐", re.MULTILINE)
_STEP = re.compile(r"│ *(?:([A-Z_]+)\[\d+\]|Direction: \((.*?)\)[^│]*?\((.*?)\)) *(?=│)")
_CLAUSES = {"MATCH", "OPTIONAL", "WHERE", "WITH", "UNWIND", "RETURN", "UNION"}


def may_be_unsound(tokens: list[Token]) -> bool:
    """It takes an edge that can be filtered, and a second or one of variable length."""
    pairs = [a.text + b.text for a, b in pairwise(tokens)]
    starred = any(pair.endswith("*") and pair != "(*" for pair in pairs)
    return "-[" in pairs and (starred or pairs.count("-[") + pairs.count("--") > 1)


def is_unsound(plan: str) -> bool:
    """`plan` is EXPLAIN's drawing: a grid of equal boxes, in which rows flow up each column."""
    width = len(_BOX.findall(plan)[0]) + 1
    columns: dict[int, list[tuple[str, str | None, str | None]]] = defaultdict(list)
    for line in plan.splitlines():
        for found in _STEP.finditer(line):
            column = columns[(found.start() + found.end()) // 2 // width]
            if found[1]:
                column.append((found[1], None, None))
            elif column:
                column[-1] = (column[-1][0], found[2], found[3])
    for column in columns.values():
        reached: set[str | None] = set()
        filtered: set[str | None] = set()
        for step, start, end in reversed(column):
            if step == "SCAN_REL_TABLE":
                # None is a name that could not be read, and may be any.
                if filtered and (start is None or filtered & {start, None}):
                    return True
                reached = {end}
            elif step == "FILTER":
                filtered |= reached
            elif "SCAN" in step or step == "HASH_JOIN_BUILD":
                reached, filtered = set(), set()
    return False


def deferred(tokens: list[Token]) -> list[Token]:
    """The same query, with each MATCH's conditions on edges put off until its whole pattern is matched."""
    edges = {
        name.word.strip("`")
        for dash, bracket, name in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if (dash.text, bracket.text, name.kind) == ("-", "[", "name")
    }
    words = _keywords(tokens)
    starts = [place for place, word in enumerate(words) if word in _CLAUSES]
    changed, opened = tokens[: starts[0]] if starts else tokens, ["", ""]
    for start, end in pairwise([*starts, len(tokens)]):
        if words[start] == "WHERE" and opened[-1] == "MATCH" and opened[-2] != "OPTIONAL":
            parts: dict[bool, list[Token]] = {False: [], True: []}
            for condition in _conditions(tokens[start + 1 : end], words[start + 1 : end]):
                late = any(token.word.strip("`") in edges for token in condition)
                lead = " AND (" if parts[late] else " WITH * WHERE (" if late else " WHERE ("
                parts[late] += [*tokenise(lead), *condition, *tokenise(")")]
            changed += parts[False] + parts[True]
        else:
            changed += tokens[start:end]
        opened.append(words[start])
    return changed


def is_open_ended(tokens: list[Token]) -> bool:
    """Whether a LIMIT added at the end would bound the whole answer, and be its only one."""
    words = _keywords(tokens)
    return "RETURN" in words and "UNION" not in words and "LIMIT" not in words[words.index("RETURN") :]


def _keywords(tokens: list[Token]) -> list[str]:
    """Each token in capitals where it can be a keyword of the query itself, and otherwise empty."""
    words, cases = [], 0
    for before, token, depth in zip(["", *(t.word for t in tokens)], tokens, depths(tokens), strict=False):
        word = token.word if depth == 0 and before not in (".", "$", ":", "AS") else ""
        cases += (word == "CASE") - (word == "END")
        words.append("" if cases or (word == "WITH" and before in ("STARTS", "ENDS")) else word)
    return words


def _conditions(tokens: list[Token], words: list[str]) -> list[list[Token]]:
    cuts = [] if {"OR", "XOR"} & set(words) else [place for place, word in enumerate(words) if word == "AND"]
    return [tokens[start + 1 : end] for start, end in pairwise([-1, *cuts, len(tokens)])]
