import re

from hypothesis import given
from hypothesis import strategies as st

from records.canonical import Canonical, folding, spell


@given(st.lists(st.text(alphabet="가힣각 \n.1aㄱ😀꯿힤", max_size=12), max_size=5))
def test_keeps_each_calls_syllables_and_where_they_stand(texts):
    canonical = Canonical.of(texts)
    for i, text in enumerate(texts):
        part = slice(*canonical.bounds[i : i + 2])
        assert spell(canonical.codes[part]) == re.sub("[^가-힣]", "", text)
        assert "".join(text[at] for at in canonical.offsets[part]) == spell(canonical.codes[part])


def test_folding_maps_a_group_to_its_first_letter():
    table = folding(initials="ㄱㄲ", vowels="ㅔㅐㅖ", finals="ㄴㅇ")
    assert spell(table[Canonical.of(["계좌 깽 힣"]).codes]) == "게좌겐힣"
