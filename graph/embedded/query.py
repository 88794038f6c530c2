"""A user's query on Ladybug, answered as Neo4j would answer it."""

from dataclasses import replace
from typing import Any

import ladybug

from graph.answers import Answer, Sighted
from graph.embedded.plans import deferred, is_open_ended, is_unsound, may_be_unsound
from graph.guard import READ_ONLY, Query
from graph.limits import Limits
from graph.tokens import Token, depths, headings, spell
from graph.values import element, scalar
from records.errors import RingtraceError

# What each of these gives in Neo4j when there are no rows. Ladybug gives null.
OF_NOTHING = {"SUM": "0", "COLLECT": "[]"}


def run_queries(connection: ladybug.Connection, queries: list[Query], limits: Limits) -> list[Answer]:
    # This stops most slow queries just before the owner would have to be killed.
    connection.set_query_timeout(int(limits.seconds * 980))
    try:
        connection.execute("BEGIN TRANSACTION READ ONLY")
        return [_answer(connection, query, limits) for query in queries]
    except (RuntimeError, ValueError, IndexError, TypeError, OverflowError, MemoryError) as error:
        raise _explain(error, limits) from None


def _answer(connection: ladybug.Connection, query: Query, limits: Limits) -> Answer:
    cypher = _sound(connection, query)
    if limits.cuts and is_open_ended(query.tokens):
        _prepare(connection, cypher, query)  # so that an error quotes the user's own words
        cypher += f" LIMIT {limits.rows + 1}"  # or the engine would gather every row first
    result = _execute(connection, cypher, query)
    if not limits.cuts and result.get_num_tuples() > limits.rows:
        raise limits.too_long()
    names = headings(query.tokens)
    if "*" in names or not names:
        names = result.get_column_names()
    if len(set(names)) < len(names):
        raise ValueError("two columns have the same name.")
    answer = Answer(names)
    for row in result:
        sighted = Sighted()
        if not answer.take(_plain(row, sighted), sighted, limits):
            break
    return answer


def _prepare(connection: ladybug.Connection, cypher: str, query: Query) -> ladybug.PreparedStatement:
    """Preparing refuses a second statement, and keeps parameters out of the text."""
    prepared = ladybug.PreparedStatement(connection, cypher, query.parameters)
    if not prepared.is_success():
        raise RuntimeError(prepared.get_error_message())
    return prepared


def _execute(connection: ladybug.Connection, cypher: str, query: Query) -> ladybug.QueryResult:
    result = connection.execute(_prepare(connection, cypher, query), query.parameters)
    assert isinstance(result, ladybug.QueryResult)
    return result


def _sound(connection: ladybug.Connection, query: Query) -> str:
    """The query, in words for which Ladybug has a plan that it runs rightly."""
    written = _total(query.tokens)
    if not may_be_unsound(query.tokens):
        return written
    _prepare(connection, written, query)  # so that an error quotes the user's own words
    for cypher in (written, _total(deferred(query.tokens))):
        [(plan,)] = _execute(connection, f"EXPLAIN {cypher}", query).get_all()
        if not is_unsound(plan):
            return cypher
    raise ValueError(
        "the embedded graph would answer it wrongly. Name the relationship in the middle of the pattern, "
        "and test its properties afterwards, with WITH * WHERE."
    )


def _total(tokens: list[Token]) -> str:
    """The query, with each sum and collect given a value for when there are no rows."""
    nesting, changed = depths(tokens), list(tokens)
    for place, token in enumerate(tokens[:-1]):
        if token.word in OF_NOTHING and tokens[place + 1].text == "(":
            end = nesting.index(nesting[place], place + 2)
            changed[place] = replace(token, text=f"coalesce({token.text}")
            changed[end] = replace(tokens[end], text=f"), {OF_NOTHING[token.word]})")
    return spell(changed)


def _plain(value: Any, sighted: Sighted) -> Any:
    match value:
        case list():
            return [_plain(item, sighted) for item in value]
        case {"_NODES": nodes, "_RELS": relationships}:
            path = {"nodes": _plain(nodes, sighted), "relationships": _plain(relationships, sighted)}
            # With fewer nodes it is a relationship of variable length, without its ends.
            return path["relationships"] if len(nodes) < len(relationships) else path
        case {"_LABEL": name}:
            properties = {key: item for key, item in value.items() if not key.startswith("_")}
            found = element("_type" if "_SRC" in value else "_label", name, properties)
            if "_SRC" in value:
                sighted.edges[str(value.get("_ID"))] = (str(value["_SRC"]), str(value.get("_DST")), found)
            else:
                sighted.nodes[str(value.get("_ID"))] = found
            return found
        case dict():
            return {str(key): _plain(item, sighted) for key, item in value.items()}
    return scalar(value)


def _explain(error: Exception, limits: Limits) -> RingtraceError:
    cause = str(error).partition("\n")[0]
    if cause.startswith("Interrupted"):
        return limits.too_slow()
    if isinstance(error, MemoryError) or cause.startswith("Buffer manager"):
        return limits.too_large()
    if "read-only transaction" in cause:
        return RingtraceError(f"{READ_ONLY}: it cannot change it.")
    if "storage type 'fwd'" in cause or "Failed to get bwd data" in cause:
        return RingtraceError(
            "The embedded graph follows QUALIFIED_BY from the fact only: start there and give the pattern an "
            "arrow, or name the other relationship types."
        )
    return RingtraceError(f"The query cannot be run: {cause}")
