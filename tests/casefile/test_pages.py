import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from casefile.folder import Casefile
from casefile.pages import KEYS_A_PAGE, Pages

SCHEMA = pl.Schema({"key": pl.Int64, "text": pl.String})
near_edges = st.builds(lambda page, step: page * KEYS_A_PAGE + step, st.integers(1, 3), st.integers(-2, 1))


def frame(rows):
    return pl.DataFrame(list(rows), SCHEMA, orient="row")


@settings(max_examples=20)
@given(states=st.lists(st.dictionaries(near_edges, st.none() | st.text(max_size=2)), max_size=4))
def test_writing_the_changed_pages_gives_the_whole_frame(tmp_path_factory, states):
    pages, before = Pages("test", SCHEMA, "key"), {}
    with Casefile.create(tmp_path_factory.mktemp("workspace")).write() as db:
        for state in states:
            changed = pl.Series([key for key, _ in before.items() ^ state.items()], dtype=pl.Int64)
            pages.writing(frame(state.items()), changed)(db)
            assert pages.read(db).rows() == sorted(state.items())
            assert dict(pages.read(db, changed).rows()) == {k: v for k, v in state.items() if k in changed}
            before = state
