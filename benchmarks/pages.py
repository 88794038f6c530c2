"""Every page and API route, timed over HTTP against a real `ringtrace serve`.

    python -m benchmarks.pages [WORKSPACE] [--neo4j] [--users 20] [--seconds 60] [--only REGEX]

First one user asks for each in turn. Then several, each with a login, ask for one a second and give verdicts,
while imports of 200 invented calls and 200 transfers run one after another. Exports, recordings and
saved queries are timed for one user only. Last, unless --only is given, each other request that changes
something is made once. It exits with 1 if any request fails.
"""

import itertools
import random
import re
import secrets
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.errands import Errands
from benchmarks.scratch import arguments, samples, scratch, write_new_evidence
from benchmarks.timing import RINGTRACE, gigabytes, timed
from benchmarks.visits import KIND, Visit, prepare, routes, visits
from casefile import passwords, people, sessions
from casefile.folder import Casefile
from webui.access.door import Door
from webui.access.visit import Visit as Seen
from webui.needs.tracing import CATCHING_UP

ROUTE_SECONDS = 5  # after which one user asks for a route no more
PATIENCE = 300  # seconds
# To the queue, and to a finished job's result. Every form sends on too.
SENDING_ON = ("GET /login", "GET /import/jobs/{job}")


class Times:
    def __init__(self, ids: dict[str, list]) -> None:
        self.ids = ids
        self.taken: dict[str, list[float]] = defaultdict(list)
        self.failed: dict[str, Counter[str]] = defaultdict(Counter)

    def ask(self, client: httpx.Client, visit: Visit) -> None:
        self.send(visit.name, client, visit.request(client, self.ids))

    def send(self, name: str, client: httpx.Client, request: httpx.Request) -> httpx.Response | None:
        """None if it failed. A trace that must wait for an import is asked again, and the wait counts."""
        began = time.perf_counter()
        try:
            while told_to_wait(response := client.send(request)):
                if time.perf_counter() - began > PATIENCE:
                    self.failed[name]["still told to wait"] += 1
                    return None
                time.sleep(0.1)
        except httpx.TransportError as error:
            self.failed[name][type(error).__name__] += 1
            return None
        sent_on = response.is_redirect and (name in SENDING_ON or request.method == "POST")
        if not (response.is_success or sent_on):  # a refusal is quick, and would flatter the figures
            self.failed[name][str(response.status_code)] += 1
            return None
        self.taken[name].append(1000 * (time.perf_counter() - began))
        return response

    def show(self, name: str, taken: list[float] | None = None) -> None:
        taken = self.taken[name] if taken is None else taken
        figures = "{:9.0f}{:9.0f}{:9.0f}".format(*np.percentile(taken, [50, 95, 100])) if taken else ""
        failures = "".join(f"  FAILED {n} times: {why}" for why, n in self.failed.get(name, {}).items())
        print(f"{name:66}{len(taken):6}{figures}{failures}", flush=True)


def told_to_wait(response: httpx.Response) -> bool:
    traces = re.search("/(trace|freeze-requests)", response.url.path)
    return bool(traces) and CATCHING_UP.encode() in response.content


def heading(title: str) -> None:
    print(f"\n{title + ', in ms':66}{'times':>6}{'median':>9}{'95%':>9}{'worst':>9}")


@contextmanager
def serving(folder: Path) -> Iterator[tuple[psutil.Process, str]]:
    """The server and its address, once it answers."""
    log = folder / "serve.log"
    with log.open("wb") as output:
        line = [sys.executable, *RINGTRACE, "serve", "--port", "0", "--no-browser"]
        server = psutil.Popen(line, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
    try:
        while not (address := re.search(r"http://[\d.]+:\d+(?=/)", log.read_text(errors="replace"))):
            if server.poll() is not None:
                sys.exit(log.read_text(errors="replace"))
            time.sleep(0.02)
        httpx.get(f"{address[0]}/login", timeout=120, trust_env=False)
        yield server, address[0]
    finally:
        with suppress(psutil.Error):
            family = [server, *server.children(recursive=True)]
            server.terminate()
            psutil.wait_procs(family, 30)


def held(server: psutil.Process) -> float:
    """In GB, with its child processes."""
    return gigabytes([server, *server.children(recursive=True)])


def log_in(folder: Path, count: int) -> list[dict[str, str]]:
    """Each user's headers. They have logins of their own, since the limits on requests are for one user."""
    door, hashed = Door(Casefile(folder / "workspace")), passwords.hashed(secrets.token_hex())
    with closing(door.access), door.access.write() as db:
        for number in range(count):
            people.add(db, f"user{number}", "admin", hashed)
        begun = [sessions.begin(db, f"user{number}") for number in range(count)]
    return [{"Cookie": f"{door.cookie}={one}", "X-CSRF-Token": Seen("", session=one).csrf} for one in begun]


def alone(client: httpx.Client, wanted: list[Visit], times: Times, repeats: int) -> None:
    heading("One user")
    for visit in wanted:
        deadline = time.monotonic() + ROUTE_SECONDS
        for _ in range(repeats):
            times.ask(client, visit)
            if time.monotonic() > deadline:
                break
        times.show(visit.name)


def crowd(clients: list[httpx.Client], wanted: list[Visit], times: Times, folder: Path, seconds: int) -> None:
    ended, imports = threading.Event(), []
    turns = itertools.cycle(random.sample(wanted, len(wanted)))

    def browse(client: httpx.Client) -> None:
        while not ended.wait(random.uniform(0, 2)):
            times.ask(client, next(turns))

    with ThreadPoolExecutor(len(clients)) as pool:
        browsing, deadline = pool.map(browse, clients), time.monotonic() + seconds
        try:
            while not imports or time.monotonic() < deadline:
                evidence = write_new_evidence(folder, 1000 + len(imports))
                imports.append(timed(*RINGTRACE, "ingest", evidence, folder=folder).seconds)
        finally:
            ended.set()
        list(browsing)
    heading(f"{len(clients)} users during an import")
    for visit in wanted:
        times.show(visit.name)
    times.show("All of these", [one for taken in times.taken.values() for one in taken])
    print(f"Imports: {len(imports)}, with a median of {np.median(imports):.1f} s.")


def changes(client: httpx.Client, times: Times, folder: Path) -> None:
    def shown(name: str, sender: httpx.Client, request: httpx.Request) -> httpx.Response | None:
        response = times.send(name, sender, request)
        times.show(name)
        return response

    heading("Changes, without the jobs that they queue")
    Errands(client, shown, times.ids, folder).run()


def untimed(names: list[str]) -> list[str]:
    """The routes, other than GETs, that none of these requests was for."""
    asked = {KIND.sub("{}", name.partition(",")[0]) for name in names}
    every = (f"{method} {route.path}" for route in routes() for method in route.methods - {"GET", "HEAD"})
    return [name for name in every if KIND.sub("{}", name) not in asked]


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--users", type=int, default=20, help="0 leaves out the second part")
    parser.add_argument("--seconds", type=int, default=60, help="the least that the second part takes")
    parser.add_argument("--repeats", type=int, default=20, help="of each request, in the first part")
    options = parser.parse_args()
    random.seed(0)
    with scratch(options.workspace, options.neo4j) as folder, ExitStack() as stack:
        ids, logins = samples(folder), log_in(folder, max(1, options.users))
        server, address = stack.enter_context(serving(folder))
        clients = [
            stack.enter_context(
                httpx.Client(base_url=address, headers=login, timeout=PATIENCE, trust_env=False)
            )
            for login in logins
        ]
        ids |= prepare(clients[0], Casefile(folder / "workspace"), ids)
        while server.cpu_percent(1) > 5:  # it is loading its models
            pass
        chosen = [visit for visit in visits() if re.search(options.only, visit.name)]
        wanted = [visit for visit in chosen if not visit.lacks(ids)]
        alone(clients[0], wanted, one := Times(ids), options.repeats)
        many, browsed = Times(ids), [visit for visit in wanted if not visit.occasional]
        if options.users and browsed:
            crowd(clients, browsed, many, folder, options.seconds)
        print(f"The server and its child processes hold {held(server):.2f} GB.")
        once = Times(ids)
        if not options.only:
            changes(clients[0], once, folder)
            for name in untimed([*one.taken, *once.taken]):
                print(f"Not timed: {name}")
        for visit in chosen:
            if lacking := visit.lacks(ids):
                print(f"Not timed, for want of a value for {', '.join(lacking)}: {visit.name}")
    return bool(one.failed or many.failed or once.failed)


if __name__ == "__main__":
    sys.exit(main())
