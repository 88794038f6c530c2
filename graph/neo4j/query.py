"""A user's query on Neo4j, on a connection of its own that can be dropped in the middle of an answer."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import neo4j
from neo4j import exceptions, graph, time

from graph.answers import Answer, Question, Row, Sighted
from graph.cypher import statement
from graph.guard import READ_ONLY, Query
from graph.limits import LOOKING, WATCH_SECONDS, Limits, Meter
from graph.neo4j.server import driver_settings, explained, first_line
from graph.schema import NODES
from graph.store import Neo4jAddress
from graph.values import element, scalar
from records.errors import RingtraceError


@neo4j.unit_of_work(timeout=LOOKING.seconds)
def look(transaction: neo4j.ManagedTransaction, questions: Sequence[Question]) -> list[list[Row]]:
    answers = []
    for question in questions:
        cypher, arguments = question.cypher, question.arguments
        if question.ids and NODES[question.label].within_call:
            cypher = statement(f"neo4j/reach_{question.label.lower()}") + cypher
            arguments["calls"] = list({name.rpartition(":")[0] for name in question.ids})
        answers.append(_plain(transaction.run(cypher, arguments).values(), Sighted()))
    return answers


def run_query(address: Neo4jAddress, query: Query, limits: Limits) -> Answer:
    # Only the asynchronous driver can be cancelled. The caller's thread may have an event loop already.
    with explained(address), ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _watch(address, query, limits)).result()


async def _watch(address: Neo4jAddress, query: Query, limits: Limits) -> Answer:
    meter = Meter(limits)
    async with neo4j.AsyncGraphDatabase.driver(**driver_settings(address)) as driver:
        fetching = asyncio.create_task(_fetch(driver, query, limits))
        while not (await asyncio.wait([fetching], timeout=WATCH_SECONDS))[0]:
            if excess := meter.excess():
                fetching.cancel()
                await asyncio.gather(fetching, return_exceptions=True)
                raise excess
        return fetching.result()


async def _fetch(driver: neo4j.AsyncDriver, query: Query, limits: Limits) -> Answer:
    async with driver.session(default_access_mode=neo4j.READ_ACCESS) as session:
        transaction = await session.begin_transaction(timeout=limits.seconds)  # never committed
        try:
            result = await transaction.run(query.text, query.parameters)
            answer = Answer(list(result.keys()))
            async for record in result:
                sighted = Sighted()
                if not answer.take(_plain(list(record), sighted), sighted, limits):
                    break
            return answer
        except exceptions.Neo4jError as error:
            raise _explain(error, limits) from None
        finally:
            session.cancel()  # closing politely would first wait for the rest of the answer


def _plain(value: Any, sighted: Sighted) -> Any:
    match value:
        case list():
            return [_plain(item, sighted) for item in value]
        case dict():
            return {key: _plain(item, sighted) for key, item in value.items()}
        case graph.Node():
            label = ":".join(sorted(value.labels - {"Ringtrace"}))
            sighted.nodes[value.element_id] = found = element("_label", label, _plain(dict(value), sighted))
            return found
        case graph.Relationship():
            found = element("_type", value.type, _plain(dict(value), sighted))
            source, target = (getattr(end, "element_id", None) for end in value.nodes)
            sighted.edges[value.element_id] = (source, target, found)
            return found
        case graph.Path():
            return _plain({"nodes": list(value.nodes), "relationships": list(value.relationships)}, sighted)
        case time.Duration():
            return (value.months * 30 + value.days) * 86_400 + value.seconds + value.nanoseconds / 1e9
        case time.DateTime() | time.Date() | time.Time():
            return scalar(value.to_native())
    return scalar(value)


def _explain(error: exceptions.Neo4jError, limits: Limits) -> RingtraceError:
    code = str(error.code)
    if "TransactionTimedOut" in code:
        return limits.too_slow()
    if "Memory" in code:
        return limits.too_large()
    if code.endswith("AccessMode"):
        return RingtraceError(f"{READ_ONLY}: it cannot change it.")
    return RingtraceError(f"The query cannot be run: {first_line(error)}")
