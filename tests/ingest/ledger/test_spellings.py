from tests.ingest.ledger.invented import A, B, ends, listed, reconciled, row

MASK, KAKAO = "090:3333*****1234", "090:3333011111234"


def test_digits_join_a_bank_only_while_one_has_them():
    files = [listed("1110001", B, 0, 700)], [row(A, 0, -700)]
    assert ends(*files) == [(A, B)]
    assert ends(*files, [row("020:1110001", 900, 5)]) == [("1110001", B), (A, None), (None, "020:1110001")]


def test_lost_leading_zeros_are_restored():
    table = [
        listed(payer, B, 900 * n, 700) for n, payer in enumerate(("123456", "003:123456", "003:00123456"))
    ]
    assert ends(table) == [("003:00123456", B)] * 3


def test_a_masked_number_joins_only_while_one_account_fits():
    own, table = [row(MASK, 0, 700, holder="홍길동")], [listed(A, KAKAO, 0, 700)]
    assert ends(own, table) == [(A, KAKAO)]
    assert (None, MASK) in ends(own, table, [listed(A, "090:3333022221234", 900, 5)])
    assert (None, MASK) in ends(own, [listed(A, "004:3333011111234", 0, 700)])
    assert (None, MASK) in ends(own, [listed(A, KAKAO, 0, 700, to_name="강도윤")])


def test_two_holders_behind_one_mask_stay_two_accounts():
    files = [[row(MASK, 0, 700, holder=holder)] for holder in ("홍길동", "강도윤", "홍*동")]
    assert reconciled(*files).accounts["account"].to_list() == [f"{MASK} (강도윤)", f"{MASK} (홍길동)"]
    assert len(ends(*files)) == 2
    assert KAKAO not in [payee for _, payee in ends(*files, [listed(A, KAKAO, 900, 5)])[:2]]
    assert ends(files[0], [row(MASK, 0, 700, holder=None)]) == [(None, MASK)]
