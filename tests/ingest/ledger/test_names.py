import polars as pl

from ingest.ledger.names import agreement

CASES = {
    1: ["김민준", "김 민준", "국민김민준", "김민준(월세)", "김*준", "김O준", "김○준"],
    0: [None, "", "생활비", "정산금", "전세금", "고마워", "엄마", "김**", "김OO", "ATM"],
    -1: ["이서연", "신한이서연", "이*연", "(주)가나상사", "김민수"],
}


def test_free_text_says_nothing_and_another_name_speaks_against():
    for verdict, texts in CASES.items():
        written, holder = pl.Series(texts), pl.Series(["김민준"] * len(texts))
        for pair in ((written, holder), (holder, written)):
            assert dict(zip(texts, agreement(*pair), strict=True)) == dict.fromkeys(texts, verdict)
