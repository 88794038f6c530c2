"""Linking as a user meets it: files in, and tables and Cypher out."""

import polars as pl
import pytest

import ringtrace

PROSECUTOR = (
    "서울중앙지검 검사입니다. 본인 명의 대포통장이 범죄에 사용돼서 공범으로 구속될 수 있습니다. "
    "가족한테도 말하지 마세요. 전화 끊지 마시고 예금을 국가 안전 계좌로 지금 바로 이체하세요. {} 입금하세요."
)
LENDER = (
    "저금리 정부지원 대환 대출 승인이 났는데 기존 대출 약관 위반이라 오늘까지 완납하셔야 합니다. 안 하시면 "
    "금융거래가 정지됩니다. 보증금을 먼저 보내 주셔야 실행됩니다. 상환 담당자 계좌 {} 지금 송금하세요."
)
CALLS = {
    "typed": PROSECUTOR.format("국민은행 482-910-375846 계좌로"),
    "spoken": LENDER.format("사팔이 다시 구일공 다시 삼칠오팔사육 으로"),
    "onward": LENDER.replace("오늘", "내일").format("신한은행 110-582-739164 로"),
    "honest": "엄마, 김치 받았어. 어제 말한 계좌번호가 국민은행 482910375846 맞아? 이따 다시 전화할게.",
}
TRANSFERS = """time,from_bank,from_account,to_bank,to_account,amount
2026-03-02 10:00,우리,1002555000111,국민,482910375846,9000000
2026-03-02 10:20,국민,482910375846,하나,35591002746,8900000
2026-03-03 11:00,신한,110582739164,하나,35591002746,4000000
"""
REPORT = """사건번호,피해자,일시,금액,입금은행,입금계좌
가상-1,봉순례,2026-03-02 10:00,9000000,국민,482-910-375846
"""
NAMED = "MATCH (c:Call)-[:NAMES]->(a:Account)-[t:TRANSFER]->() RETURN c.name AS name, t.amount AS amount"
RINGS = "MATCH (c:Call)-[:IN_RING]->(r:Ring) RETURN c.name AS name, r.id AS ring"


@pytest.mark.parametrize("order", [("calls", "transfers", "reports"), ("reports", "transfers", "calls")])
def test_calls_money_and_reports_meet_in_either_order(store, tmp_path, order):
    pl.DataFrame({"id": list(CALLS), "text": list(CALLS.values())}).write_csv(tmp_path / "calls.csv")
    (tmp_path / "transfers.csv").write_text(TRANSFERS, encoding="utf-8")
    (tmp_path / "reports.csv").write_text(REPORT, encoding="utf-8")
    with ringtrace.Workspace(tmp_path / "workspace") as workspace:
        for name in order:
            assert not workspace.ingest(tmp_path / f"{name}.csv").refusals

        def rings():
            stored = dict(workspace.calls().drop_nulls("ring")["name", "ring"].rows())
            assert dict(workspace.query(RINGS).rows()) == stored
            return stored

        assert rings() == dict.fromkeys(["typed", "spoken", "onward"], "R1")
        assert workspace.rings()["calls", "reports", "accounts", "loss"].rows() == [(3, 1, 3, 9_000_000)]
        assert dict(workspace.query(NAMED).rows()) == {**dict.fromkeys(CALLS, 8_900_000), "onward": 4_000_000}
        [raised] = workspace.calls().filter("review").to_dicts()
        assert (raised["name"], raised["flagged"]) == ("honest", False)
        assert "004:482910375846" in raised["review_reason"]

        money = workspace.links().filter(kind="money")
        assert "081:35591002746" in money["reason"].item()
        workspace.decide(money["link"].item(), "rejected", author="수사관")
        workspace.rescore()
        workspace.rebuild()
        assert rings() == dict.fromkeys(["typed", "spoken"], "R1")
        assert workspace.links().filter(kind="money")["standing", "decided_by"].rows() == [
            ("rejected", "수사관")
        ]


def test_similar_takes_names_or_ids_and_names_one_that_is_missing(demo_folder):
    with ringtrace.Workspace(demo_folder) as workspace:
        found = workspace.similar("demo-28", top=3)
        assert found["rank"].to_list() == [1, 2, 3]
        assert found.equals(workspace.similar([found["id"][0]], top=3))
        with pytest.raises(ringtrace.RingtraceError, match="No call is named 'demo-00'"):
            workspace.similar(["demo-28", "demo-00"])


def test_a_rejected_money_link_does_not_come_back_through_another_call(demo_folder):
    with ringtrace.Workspace(demo_folder) as workspace:
        money = workspace.links().filter(kind="money", standing="strong")
        workspace.decide(money["link"].to_list(), "rejected")
        apart = workspace.rings().height
        for call in {*money["id_a"], *money["id_b"]} & set(workspace.calls()["id"]):
            workspace.record_verdict(call, "refuted")
        assert set(workspace.links().filter(kind="money")["standing"]) == {"rejected", "suggested"}
        assert workspace.rings().height >= apart
