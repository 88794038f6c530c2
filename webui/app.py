"""The web app, put together."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from casefile.folder import Casefile
from records.errors import RingtraceError
from webui.guard import guard
from webui.pipeline import Pipeline
from webui.rendering import render
from webui.routers import calls, queue


def create_app(casefile: Casefile, pipeline: Pipeline) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(title="Ringtrace", openapi_url="/api/openapi.json", docs_url=None, redoc_url=None)
    app.state.casefile, app.state.pipeline = casefile, pipeline
    app.middleware("http")(guard)
    app.include_router(queue.router)
    app.include_router(calls.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (HTTPException, RequestValidationError, RingtraceError):
        app.add_exception_handler(kind, _explain)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(f"{found['loc'][-1]}: {found['msg']}" for found in error.errors())
    else:
        status, detail = 503, str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": detail}, status)
    return render(request, "error.html", {"status": status, "detail": detail}, status)
