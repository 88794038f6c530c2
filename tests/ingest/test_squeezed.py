import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from ingest.squeezed import Squeezed, squeeze


@given(st.lists(st.text("가a1 \n😀", max_size=12), max_size=4))
def test_places_lead_back_to_the_original(originals):
    texts = pl.Series(originals, dtype=pl.String)
    for original, plain, said in zip(originals, squeeze(texts), Squeezed.each(texts), strict=True):
        assert said.text == plain == "".join(original[at] for at in said.origins)
        after_space = [f" {original}"[at].isspace() for at in said.origins]
        assert [bool(said.gaps[at]) for at in range(-1, len(plain) + 2)] == [False, *after_space, True, False]
        assert Squeezed.unspaced(plain).gaps == next(Squeezed.of([plain])).gaps
