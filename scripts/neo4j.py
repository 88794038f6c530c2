#!/usr/bin/env python3
"""Run a real Neo4j server on loopback, for tests and development. Needs Java 17 or 21, and Maven.
It has the settings of docker-compose.yml, and refuses to start if one is unknown.

scripts/neo4j.py run -- pytest      starts a server, runs the command against it, and stops it
scripts/neo4j.py serve              prints the variables that the tests read, and serves until Ctrl-C
scripts/neo4j.py fetch              only downloads the server, which the others do when it is missing
"""

import argparse
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

VERSION = "5.26.30"
ROOT = Path(__file__).resolve().parents[1]
JARS = ROOT / ".neo4j" / VERSION
START_SECONDS = 180

POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ringtrace</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>"""

# A line of docker-compose.yml that sets Neo4j, to a plain value or to a variable with a default.
SETTING = re.compile(r'^ +NEO4J_([a-z]\w+): "(?:\$\{\w+:-)?(.*?)\}?"$', re.MULTILINE)

JAVA_OPTIONS = [
    "-Xms1g",
    "-Xmx2g",
    "-XX:+UseParallelGC",
    "-XX:TieredStopAtLevel=1",  # a short-lived server never repays the optimising compiler
    "-Dfile.encoding=UTF-8",
    *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")),
]


def deployed_settings() -> dict[str, str]:
    """Those in docker-compose.yml, under the names that Neo4j's image gives them."""
    found = SETTING.findall((ROOT / "docker-compose.yml").read_text(encoding="utf-8"))
    return {name.replace("_", ".").replace("..", "_"): value for name, value in found}


def configuration(port: int) -> str:
    settings = deployed_settings() | {
        "server.bolt.listen_address": f"127.0.0.1:{port}",
        "server.bolt.advertised_address": f"127.0.0.1:{port}",
        "db.tx_log.preallocate": "false",
    }
    return "".join(f"{name}={value}\n" for name, value in settings.items())


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on the PATH: install Java 17 or 21, and Maven")


def fetch_jars() -> None:
    if JARS.exists():
        return
    print(f"Resolving Neo4j {VERSION} with Maven", file=sys.stderr)
    JARS.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=JARS.parent) as scratch:
        Path(scratch, "pom.xml").write_text(POM)
        maven = [program("mvn"), "-B", "-q", "dependency:copy-dependencies", "-DoutputDirectory=jars"]
        if subprocess.run(maven, cwd=scratch, stdout=sys.stderr).returncode:
            sys.exit("Maven could not resolve Neo4j")
        with suppress(OSError):  # another run finished first
            Path(scratch, "jars").rename(JARS)


def java(*arguments: str) -> list[str]:
    return [program("java"), *JAVA_OPTIONS, "-cp", str(JARS / "*"), *arguments]


def password_of(home: Path) -> str:
    """A random password, made when the folder is first used and kept in it."""
    kept = home / "password"
    if not kept.exists():
        # Java reads the arguments from this file, so the password never shows in the list of processes.
        draft = home / "password.new"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(16))
        admin = java(f"@{home / 'admin'}", f"@{draft}")
        (home / "admin").write_text("org.neo4j.cli.AdminTool dbms set-initial-password")
        places = {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home)}
        subprocess.run(admin, env=os.environ | places, stdout=subprocess.DEVNULL, check=True)
        draft.rename(kept)
    return kept.read_text()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server(home: Path, port: int) -> Iterator[tuple[subprocess.Popen[bytes], dict[str, str]]]:
    """The running server, and the variables that tell the tests where it is."""
    fetch_jars()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "neo4j.conf").write_text(configuration(port))
    password = password_of(home)
    console = home / "console.log"
    with console.open("wb") as output:
        folders = f"--home-dir={home}", f"--config-dir={home}"
        command = java("org.neo4j.server.CommunityEntryPoint", "--console-mode", *folders)
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while b" Started." not in console.read_bytes():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"Neo4j did not start:\n{console.read_text(errors='replace')}")
            time.sleep(0.1)
        address = {"URI": f"bolt://127.0.0.1:{port}", "USERNAME": "neo4j", "PASSWORD": password}
        yield process, {f"RINGTRACE_TEST_NEO4J_{name}": value for name, value in address.items()}
    finally:
        process.kill()  # an orderly stop idles for ten seconds, and Neo4j recovers from its log
        process.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    place = argparse.ArgumentParser(add_help=False)
    place.add_argument("--port", type=int, help="the Bolt port (default: a free one)")
    place.add_argument("--data", type=Path, help="a folder to keep the data in (default: a temporary one)")
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("serve", parents=[place])
    actions.add_parser("run", parents=[place]).add_argument("command", nargs="+")
    actions.add_parser("fetch")
    options = parser.parse_args()
    if options.action == "fetch":
        fetch_jars()
        return 0

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="neo4j-") as scratch,
        server((options.data or Path(scratch)).resolve(), options.port or free_port()) as (
            process,
            variables,
        ),
    ):
        if options.action == "run":
            return subprocess.call(options.command, env=os.environ | variables)
        print(*(f"export {name}={value}" for name, value in variables.items()), sep="\n", flush=True)
        return process.wait()
    return 130


if __name__ == "__main__":
    sys.exit(main())
