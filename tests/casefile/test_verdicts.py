import pytest

from casefile import listings, verdicts
from records.errors import RingtraceError


def test_the_latest_verdict_stands_and_the_rest_are_kept(casefile):
    with casefile.write() as db:
        verdicts.record(db, "b", "refuted", "first", "Kim")
        verdicts.record(db, "b", "confirmed", "second", "Lee")
        verdicts.record(db, "a", "refuted")
        assert verdicts.labelled(db).select("name", "label").rows() == [("첫째", 1), ("둘째", 0)]
        verdicts.record(db, "a", "inconclusive")
        assert verdicts.labelled(db)["name"].to_list() == ["첫째"]
        assert listings.calls(db)["verdict"].to_list() == ["confirmed", "inconclusive"]
        assert verdicts.history(db, "b").drop("at").rows() == [
            ("confirmed", "second", "Lee"),
            ("refuted", "first", "Kim"),
        ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("z", "refuted"), "No call"), (("a", "guilty"), "one of"), (("a", "refuted", "x" * 10_001), "at most")],
)
def test_a_wrong_verdict_is_refused(casefile, arguments, cause):
    with pytest.raises(RingtraceError, match=cause), casefile.write() as db:
        verdicts.record(db, *arguments)
