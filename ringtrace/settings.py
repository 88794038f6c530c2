"""Every setting, each read from the environment."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from records.errors import RingtraceError

if TYPE_CHECKING:
    from graph.store import Neo4jAddress


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    ringtrace_workspace: Path | None = None
    ringtrace_cues: Path | None = None
    neo4j_uri: str | None = None
    neo4j_username: str | None = None
    neo4j_password: SecretStr | None = None

    def workspace(self, given: str | Path | None, default: str = "workspace") -> Path:
        return Path(given or self.ringtrace_workspace or default).expanduser().resolve()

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
