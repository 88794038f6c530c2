"""Every setting, each read from the environment."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, SecretStr

from ingest.speech import DEFAULT_MODEL
from records.errors import RingtraceError

if TYPE_CHECKING:
    from graph.store import Neo4jAddress


class Settings(BaseModel):
    ringtrace_workspace: Path | None = None
    ringtrace_cues: Path | None = None
    ringtrace_whisper: str = DEFAULT_MODEL
    ringtrace_key: SecretStr | None = None
    ringtrace_hosts: str = ""
    ringtrace_proxy: str | None = None
    ringtrace_tls_certificate: Path | None = None
    ringtrace_tls_key: Path | None = None
    neo4j_uri: str | None = None
    neo4j_username: str | None = None
    neo4j_password: SecretStr | None = None

    def __init__(self, **given: Any) -> None:
        # pydantic-settings would do this, and add a twentieth of a second to every command.
        super().__init__(**{name.lower(): value for name, value in os.environ.items() if value} | given)

    def workspace(self, given: str | Path | None, default: str = "workspace") -> Path:
        return Path(given or self.ringtrace_workspace or default).expanduser().resolve()

    def key(self) -> str | None:
        """Of a minimal workspace, if it is kept apart from it."""
        return self.ringtrace_key.get_secret_value() if self.ringtrace_key else None

    def hosts(self) -> list[str]:
        names = self.ringtrace_hosts.replace(",", " ").split()
        for name in names:
            if "/" in name or "*" in name or name.count(":") == 1:
                raise RingtraceError(
                    f"RINGTRACE_HOSTS takes plain names, with no scheme, port or *: {name!r}."
                )
        return names

    def tls(self) -> tuple[Path, Path | None] | None:
        """The key may be in the certificate's file."""
        if self.ringtrace_tls_certificate:
            return self.ringtrace_tls_certificate, self.ringtrace_tls_key
        if self.ringtrace_tls_key:
            raise RingtraceError("Set RINGTRACE_TLS_CERTIFICATE too, or unset RINGTRACE_TLS_KEY.")
        return None

    def neo4j(self) -> "Neo4jAddress | None":
        """None means the embedded graph. Half an address is an error, never a quiet switch to that."""
        if self.neo4j_uri and self.neo4j_username and self.neo4j_password:
            from graph.store import Neo4jAddress

            return Neo4jAddress(self.neo4j_uri, self.neo4j_username, self.neo4j_password.get_secret_value())
        parts = {name.upper(): value for name, value in self if name.startswith("neo4j_")}
        if any(parts.values()):
            missing = " and ".join(name for name, value in parts.items() if not value)
            raise RingtraceError(
                f"Set {missing} too, or unset every NEO4J_ setting to use the embedded graph."
            )
        return None
