from concurrent.futures import ThreadPoolExecutor

from graph.connect import open_store
from graph.limits import Limits
from tests.graph.invented import assert_holds, invented_calls

ENDLESS = (
    "MATCH (a:Fact), (b:Fact), (c:Fact), (d:Fact), (e:Fact) "
    "WHERE a.turn + b.turn + e.turn = c.turn * d.turn RETURN count(*)"
)


def test_a_slow_query_gives_way_to_an_import_and_the_graph_is_kept(tmp_path):
    with (
        open_store(tmp_path, "workspace", None) as store,
        open_store(tmp_path, "workspace", None) as console,
        ThreadPoolExecutor(1) as thread,
    ):
        written = [invented_calls(20)]
        store.write_calls(written[0])
        graph = store.id
        slow = thread.submit(console.answer, ENDLESS, None, Limits(seconds=120, gives_way=0))
        while not slow.done():
            written.append(invented_calls(1, seed=len(written)))
            store.write_calls(written[-1])
        assert "kept an import or another page waiting" in str(slow.exception())
        assert store.id == graph
        for batch in written:
            assert_holds(store, batch)
