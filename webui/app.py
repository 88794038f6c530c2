"""The web app, put together."""

import pkgutil
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from anyio.to_thread import current_default_thread_limiter
from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from casefile.folder import Casefile
from webui import routers
from webui.access.door import Door
from webui.access.gate import Gate
from webui.access.roles import admit
from webui.errors import EXPECTED, explain
from webui.pipeline import Pipeline

# Changes that wait for an import each hold a thread, and must leave some for those who only read.
THREADS = 200


def topics() -> list[ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(routers.__path__)]
    return [import_module(f"{routers.__name__}.{name}") for name in names]


def create_app(casefile: Casefile, pipeline: Pipeline, hosts: Collection[str] = ()) -> FastAPI:
    """`hosts` are the names that it answers to, besides this computer's own."""
    # FastAPI's own documentation needs no login, and loads scripts from a CDN.
    app = FastAPI(
        title="Ringtrace",
        version=version("ringtrace"),
        openapi_url=None,
        dependencies=[Depends(admit)],
        lifespan=_lifespan,
    )
    app.state.casefile, app.state.pipeline, app.state.door = casefile, pipeline, Door(casefile)
    app.add_middleware(Gate, hosts=hosts)
    for topic in topics():
        app.include_router(topic.router, tags=[topic.__name__.rpartition(".")[2]])
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in EXPECTED:
        app.add_exception_handler(kind, explain)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    current_default_thread_limiter().total_tokens = THREADS
    yield
