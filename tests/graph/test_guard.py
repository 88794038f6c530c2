import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph.guard import LONGEST, admit
from records.errors import RingtraceError


@pytest.mark.parametrize(
    ("cypher", "cause"),
    [
        ("", "begin it with"),
        ("CALL timeout=0", "begin it with"),
        ("CALL db.labels", "begin it with"),
        ("/* MATCH */ EXPORT DATABASE 'x'", "begin it with"),
        ("`MATCH` (c) RETURN c", "begin it with"),
        ("SHOW SETTINGS", "begin it with"),
        ("RETURN 1; RETURN 2", "one query"),
        ("WITH 1 AS x load/**/from 'x' RETURN *", "load a file"),
        ("WITH 1 AS x // note\rLOAD WITH HEADERS (a INT64) FROM 'x' RETURN *", "load a file"),
        ("WITH '\\\\' AS x LOAD CSV FROM 'x' AS y RETURN '\\\\'", "load a file"),
        ("WITH 1 AS with CALL `show_tables` () RETURN *", "procedure"),
        ("MATCH (c) CALL db.labels() YIELD label RETURN label", "procedure"),
        ("RETURN apoc.text.join(['a'], '')", "plug-in"),
        ("RETURN `apoc.version`()", "plug-in"),
        ("RETURN size(range(1, 10000))", "must follow UNWIND"),
        ("RETURN range(1, 9999 * 9999)", "must follow UNWIND"),
        ("WITH 1 AS x WHERE x = 1LOAD FROM 'x' RETURN *", "cannot be read"),
        ("RETURN [a IN [1] | [b IN [1] | b]]", "comprehension"),
        ("RETURN reduce(s = 'a', i IN [1] | s + s)", "comprehension"),
        ("RETURN " + "(" * 60 + "1" + ")" * 60, "nested"),
        ("RETURN 'open", "cannot be read"),
        ("RETURN 1 /* open", "cannot be read"),
        ("RETURN '\\u0027'", "escape"),
        ("RETURN $absent", r"value for \$absent"),
        ("RETURN $frame", "must be text"),
        pytest.param("RETURN 1" + " " * LONGEST, "longer than", id="long"),
    ],
)
def test_refused(cypher, cause):
    with pytest.raises(RingtraceError, match=cause):
        admit(cypher, {"frame": [pl.DataFrame()]})


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (call:Call) WITH call MATCH (call)-->(f) WHERE f.act = 'LOAD FROM' RETURN call.name AS 이름",
        "MATCH (c:Call) WITH c AS call WHERE (call.score > .5e-1) RETURN call ORDER BY (call.score)",
        "MATCH (c)-[*1..2]->(e) CALL (c) { RETURN 1 AS load } RETURN duration.between(c.at, e.at)",
        "UNWIND range(0, size([1]) - 1) AS i RETURN range(-1, 12, 2), [1, 2][0..size([1])]",
        "MATCH (c) RETURN [1, 2][c.number..size([1])]",
    ],
)
def test_admitted_unchanged(cypher):
    assert admit(cypher, None).text == cypher


@given(st.text().filter(lambda text: "\\u" not in text.lower()))
def test_nothing_in_a_string_is_taken_for_cypher(text):
    cypher = "RETURN '" + text.replace("\\", "\\\\").replace("'", "\\'") + "; LOAD FROM $x'"
    assert admit(cypher, None).text == cypher
