"""The web app, on a workspace."""

from typing import TYPE_CHECKING

from casefile.folder import Casefile
from ringtrace.workspace.opened import Opened

if TYPE_CHECKING:
    pass


class Serving(Opened):
    def serve(self, host: str = "127.0.0.1", port: int = 8000) -> None:
        """Run the web app until interrupted."""
        from ringtrace.replay import Replay
        from webui.app import create_app
        from webui.server import listen, run

        casefile = Casefile(self.path)
        with listen(host, port) as listener:
            self._heal_unless_busy(casefile)
            self.close()  # the pages read the casefile alone
            run(create_app(casefile, Replay(casefile)), listener)

    def _heal_unless_busy(self, casefile: Casefile) -> None:
        """Whoever holds the lock is doing the same work."""
        if not casefile.busy():
            with self._pipeline(casefile) as pipeline:
                pipeline.settle()
