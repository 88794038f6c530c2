"""Whether the text beside a payment names an account's holder.

The payer may type anything there, so text that differs from the holder's name counts against a pairing
only when it is plainly somebody else's name.
"""

import polars as pl

from records import pseudonyms

_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송전류유홍고문양손배백허남심노하곽성차주우구민나진지엄채원천방공현함"
    "변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용"
)
_GIVEN = (
    "가강건경광교구국권규균근기길나남다담대덕도동두라란람래려련령례로록룡리린림만명모무문미민배백범별병보복봄"
    "봉빈빛사삼상새서석선설섭성세소솔송수숙순슬승시식신실아안애양언엽연열영예오옥온완용우욱운웅원유윤율은을의"
    "이익인일임자장재전정제조종주준중지진찬창채천철청춘충치태택평표필하학한해행향헌혁현형혜호홍화환회효훈휘흥희"
)
_BANK = "(?:국민|신한|우리|하나|농협|기업|카카오|토스|케이|우체국|KB|NH|IBK)(?:은행|뱅크)?"
PERSON = f"[{_SURNAMES}][{_GIVEN}*]{{2}}"
_COMPANY = "주식회사"
_LONGEST = 4  # syllables of a person's name


def plain(name: pl.Expr) -> pl.Expr:
    """Letters and digits alone, with `*` for each hidden syllable. Null where nothing is left."""
    letters = name.str.normalize("NFKC").str.to_uppercase().str.replace_all(r"[○●◯]", "*")
    letters = letters.str.replace_all(r"\(주\)", _COMPANY).str.replace_all(r"[^\p{L}\p{N}*]", "")
    hidden = letters.str.contains(r"^[가-힣][OX0]{1,2}[가-힣]?$")
    return pl.when(hidden).then(letters.str.replace_all("[OX0]", "*")).when(letters != "").then(letters)


def is_personal(name: pl.Expr) -> pl.Expr:
    """Of a plain name. Most words, such as 생활비 and 정산금, end in a syllable that given names do not."""
    return name.str.contains(f"^(?:{_BANK})?{PERSON}$|{pseudonyms.PERSONAL}").fill_null(False)


def is_someones(name: pl.Expr) -> pl.Expr:
    """Of a plain name: a person's or a company's."""
    return is_personal(name) | name.str.contains(_COMPANY, literal=True)


def bare(name: pl.Expr) -> pl.Expr:
    """A plain name, less a bank before a person's, and the word for a company."""
    return name.str.replace(f"^{_BANK}({PERSON})$", "$1").str.replace(_COMPANY, "", literal=True)


def agreement(ones: pl.Series, others: pl.Series) -> pl.Series:
    """1 where the two name the same party, -1 where they plainly name different ones, and otherwise 0."""
    pairs = pl.DataFrame({"one": ones, "other": others})
    judged = pairs.filter(pl.col("one") != pl.col("other")).unique()
    texts = pl.concat([judged["one"], judged["other"]]).unique().to_frame("text")
    texts = texts.with_columns(a=plain(pl.col("text"))).with_columns(
        a_is_name=is_someones(pl.col("a")),
        a=pl.col("a").str.replace(_COMPANY, "", literal=True),
    )
    judged = judged.join(texts, left_on="one", right_on="text")
    judged = judged.join(texts.rename({"a": "b", "a_is_name": "b_is_name"}), left_on="other", right_on="text")
    judged = judged.select("one", "other", verdict=_verdict(pl.col("a"), pl.col("b")))
    pairs = pairs.join(judged, on=["one", "other"], how="left", maintain_order="left")
    same = (pl.col("one") == pl.col("other")) & ~pl.col("one").str.contains("**", literal=True)
    return pairs.select(pl.coalesce("verdict", same.cast(pl.Int32), 0)).to_series()


def _verdict(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    def within(short: pl.Expr, long: pl.Expr) -> pl.Expr:
        letters = short.str.len_chars()
        return ((letters > 2) & long.str.contains(short, literal=True)) | (
            (letters == 2) & long.str.ends_with(short)
        )

    syllables = [(a.str.slice(i, 1), b.str.slice(i, 1)) for i in range(_LONGEST)]
    fits = (a.str.len_chars() == b.str.len_chars()) & (a.str.len_chars() <= _LONGEST)
    fits &= pl.all_horizontal((x == y) | (x == "*") | (y == "*") for x, y in syllables)
    mostly_hidden = a.str.contains("**", literal=True) | b.str.contains("**", literal=True)
    return (
        pl.when(fits | (a == b) | within(a, b) | within(b, a))
        .then((~mostly_hidden).cast(pl.Int32))
        .when(pl.col("a_is_name") & pl.col("b_is_name"))
        .then(-1)
        .otherwise(0)
    )
