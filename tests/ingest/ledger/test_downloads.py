import pytest

from tests.ingest.ledger.invented import DAY, HOUR, MINUTE, A, reconciled, row


def statement(*changes, apart=0, precision=MINUTE, balances=True):
    return [
        row(
            A,
            place * apart,
            change,
            precision=precision,
            balance=sum(changes[: place + 1]) if balances else None,
        )
        for place, change in enumerate(changes)
    ]


def changes(*files):
    found = reconciled(*files).transfers.select("amount", "from_account").rows()
    return [-amount if payer else amount for amount, payer in found]


@pytest.mark.parametrize("balances", [True, False])
def test_an_overlap_among_equal_rows_is_found_by_their_neighbours(balances):
    whole = statement(9, 700, -700, 700, 5, balances=balances)
    assert changes(whole[:3], whole[2:]) == changes(whole[2:], whole[:3]) == [9, 700, -700, 700, 5]


def test_pages_that_only_touch_are_joined_by_their_balances():
    whole = statement(9, 700, 700, 700, 5)
    assert changes(whole[2:], whole[:2]) == [9, 700, 700, 700, 5]


def test_a_finer_download_gives_its_times():
    fine, coarse = (statement(9, 700, -700, apart=61, precision=precision) for precision in (1, DAY))
    assert reconciled(coarse, fine).transfers["at"].to_list() == [one["at"] for one in fine]


def test_downloads_of_deposits_or_withdrawals_alone_fit_together():
    whole = statement(700, -700, 700, -300, 5, apart=HOUR)
    deposits, withdrawals = ([one for one in whole if one["side"] == side] for side in ("to", "from"))
    for files in ((deposits, whole), (deposits, withdrawals), (withdrawals, deposits, whole[1:4])):
        assert changes(*files) == [700, -700, 700, -300, 5]
        assert reconciled(*files).notices.is_empty()


def test_a_gap_between_downloads_is_reported_until_it_is_filled():
    whole = statement(900, -100, -250, 5, apart=DAY)
    ((entry, message),) = reconciled(whole[:2], whole[3:]).notices.rows()
    assert entry == 2 and "fell by 250 won between 2026-03-03 12:00 and 2026-03-05 12:00" in message
    assert reconciled(whole[:2], whole[3:], whole[2:3]).notices.is_empty()
    assert reconciled(whole[:2] + whole[3:]).notices.is_empty()  # its reader sees that one
