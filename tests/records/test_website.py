import pytest

from records.website import is_local, parse_website


@pytest.mark.parametrize(
    ("written", "parsed"),
    [
        ("HTTPS://www.Example.com:8443/Ab/?q=1", ("example.com", "/Ab")),
        ("m.example.co.kr", ("example.co.kr", "")),
        ("m.me/abc", ("m.me", "/abc")),
        ("203.0.113.7/app", ("203.0.113.7", "/app")),
        ("203.0.113.256", None),
        ("3.14", None),
        ("example", None),
    ],
)
def test_host_and_path(written, parsed):
    assert parse_website(written) == parsed


def test_home_networks_are_local():
    hosts = ["192.168.0.1", "172.16.0.1", "172.32.0.1", "10.example.com"]
    assert [is_local(host) for host in hosts] == [True, True, False, False]
