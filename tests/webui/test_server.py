import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys

import httpx
import pytest

from casefile.folder import Casefile
from webui.server import listen, names_served


@pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl to make a certificate")
def test_serve_prints_a_link_that_works_over_tls(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True)
    settings = {"RINGTRACE_TLS_CERTIFICATE": str(certificate), "RINGTRACE_TLS_KEY": str(key)}
    folder = Casefile.create(tmp_path / "workspace").folder
    command = [sys.executable, "-m", "ringtrace", "serve", "--port", "0", "--workspace", folder]
    with subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(found for line in server.stderr if (found := re.search(r"(https://\S+/)\?\S+", line)))
            trusted = ssl.create_default_context(cafile=certificate)
            with httpx.Client(verify=trusted, trust_env=False, timeout=120) as client:
                assert client.get(f"{link[1]}api/me").status_code == 401
                assert "Secure" in client.get(link[0]).headers["set-cookie"]
                assert client.get(f"{link[1]}api/me").json()["role"] == "admin"
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


def test_the_names_served_follow_the_address_unless_they_are_set():
    assert names_served("127.0.0.1", []) == []
    assert names_served("192.0.2.7", ["team.example.invalid"]) == ["team.example.invalid", "192.0.2.7"]
    assert names_served("0.0.0.0", ["team.example.invalid"]) == ["team.example.invalid"]
    assert "127.0.0.1" in names_served("0.0.0.0", [])


def test_small_answers_are_sent_without_delay():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
