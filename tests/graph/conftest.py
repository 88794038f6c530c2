import pytest

from graph.connect import open_store


@pytest.fixture
def store(tmp_path, neo4j_address):
    with open_store(tmp_path / "graph", "workspace", neo4j_address) as opened:
        yield opened
