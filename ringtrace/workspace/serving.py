"""The web app, on a workspace."""

from threading import Thread
from typing import TYPE_CHECKING, cast

from casefile.folder import Casefile
from records.errors import RingtraceError
from ringtrace.minimal.typed import disguise_of
from ringtrace.workspace.opened import Opened

if TYPE_CHECKING:
    from graph.store import GraphStore
    from ringtrace.workspace import Workspace


class Serving(Opened):
    def serve(self, host: str = "127.0.0.1", port: int = 8000, *, browser: bool = False) -> None:
        """Run the web app until interrupted. Until a user exists, it serves this computer only."""
        from ringtrace.desk import Desk
        from webui import server
        from webui.access.addresses import is_loopback
        from webui.app import create_app

        casefile, settings = Casefile.create(self.path), self._settings
        disguise_of(casefile)  # refuses a wrong or missing key
        with Desk(casefile, cast("Workspace", self)) as desk:
            hosts = server.names_served(host, settings.hosts())
            app = create_app(casefile, desk, hosts)
            others = [name for name in (host, *hosts) if not is_loopback(name)]
            if others and app.state.door.link:
                raise RingtraceError(
                    f"{others[0]!r} is not a loopback address, and this workspace has no user to log in. "
                    "First run: ringtrace users add NAME"
                )
            config = server.configure(app, settings.tls(), settings.ringtrace_proxy)
            with server.listen(host, port) as listener:
                desk.graph()
                Thread(target=desk.start, daemon=True).start()
                server.run(config, listener, app.state.door, browser)

    def _healed_graph(self, casefile: Casefile) -> "GraphStore":
        """If another holds the lock, they are doing the same work."""
        if not casefile.busy():
            with self._pipeline(casefile) as pipeline:
                pipeline.settle()
        return self._graph(casefile)
