import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.readers import read_numbers
from records.errors import RingtraceError
from tests.ingest.saving import FORMATS, saved

ROWS = [[0, -1.25, "a"], [1500, 1234.5, "b"], [2, None, "c"]]


@pytest.fixture
def numbers(tmp_path):
    def read(content, suffix=".csv", **options):
        return read_numbers(saved(tmp_path, content, f"invented[1]{suffix}"), **options)

    return read


def check(frame):
    assert frame.schema == {"Time": pl.Int64, "금액": pl.Float64, "id": pl.String}
    assert frame.rows() == [tuple(row) for row in ROWS]


@pytest.mark.parametrize("form", FORMATS)
def test_any_format(numbers, form):
    suffix, save = FORMATS[form]
    cells = [["" if cell is None else cell for cell in row] for row in ROWS]
    check(numbers(save([["카드 거래"], [], ["Time", "금액", "id"], *cells]), suffix))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffTime,금액,id\r\n0,-1.25,a\r\n\r\n1500,1234.5,b\r\n2,NA,c\r\n,,\r\n",
        "Time,금액,id\n-,$,-\n0,-1.25,a\n1500,1234.5,b\n2,,c",
        "Time,금액,id\r0,-1.25,a\r1500,1234.5,b\r2,,c",
        'Time,금액,id,\n0,(1.25),a,\n"1,500","₩1,234.5",b,\n2,,c,\n합계,1233.25,,',
        "sep=;\nTime;금액;id\n(s);(원);\n0;1,25-;a\n1.500;1.234,5;b\n2;;c",
        "Time,금액,id\n0, -1.25,a\nTime,금액,id\n1500, 1234.5,b\n2,,c",
    ],
)
def test_however_saved(numbers, text):
    check(numbers(text))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=80))
def test_every_digit_is_kept(tmp_path_factory, values):
    frame, folder = pl.DataFrame({"a": values, "b": values}), tmp_path_factory.getbasetemp()
    frame.write_csv(folder / "a.csv")
    frame.write_parquet(folder / "a.parquet")
    assert (
        read_numbers(folder / "a.csv")["b"].to_list()
        == read_numbers(folder / "a.parquet")["b"].to_list()
        == values
    )


def test_a_stray_cell_far_down_is_named(numbers):
    text = "title\na,b\n" + "1,2\n" * 30_000 + "\n1.5,oops\n"
    with pytest.raises(RingtraceError, match="row 30004: 'oops' in the column b is not a number"):
        numbers(text)
    assert numbers(text, strict=False).row(-1) == (1.5, "oops")


def test_a_stray_quote_swallows_no_row(numbers):
    assert numbers('a,b\n1,"x\n2,y\n3,"z" w\n')["a"].to_list() == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "suffix", "cause"),
    [
        ("1,2\n3,4", ".csv", "no header"),
        ("a,b\n", ".csv", "no rows"),
        ("a,a\n1,2", ".csv", "two columns are named a"),
        ("a,b\n1,2\n1,2\n1,2,3", ".csv", "in row 4, the header has 2 cells and this row has 3"),
        ("a,b\n1,2", ".parquet", "not a Parquet file"),
    ],
)
def test_what_is_no_table_of_numbers(numbers, text, suffix, cause):
    with pytest.raises(RingtraceError, match=cause):
        numbers(text, suffix)
