import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from ingest.readers.cutting import split

CELL = st.text('가a ,;"\r\n#\ufeff', max_size=5)


@given(
    st.lists(st.lists(CELL, min_size=3, max_size=3), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.booleans(),
)
def test_a_table_is_read_alike_with_and_without_a_ragged_row(rows, separator, quoting, ends_line):
    rows = [["a", "b", 'c"'], *rows]
    written = io.StringIO()
    csv.writer(written, delimiter=separator, quoting=quoting).writerows(rows)
    text = written.getvalue()
    assert split(text if ends_line else text.removesuffix("\r\n"), separator).to_list() == rows
    assert split(text + "끝", separator).to_list() == [*rows, ["끝"]]
