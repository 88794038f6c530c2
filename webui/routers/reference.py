"""The API's description: as OpenAPI, and as a page that needs no network."""

from collections import defaultdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import iter_route_contexts

from webui.access.roles import Viewer, role_of
from webui.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/api/openapi.json")
def openapi(request: Request, person: Viewer) -> dict[str, Any]:
    described = request.app.openapi()
    for route in iter_route_contexts(request.app.routes):
        for method, operation in described["paths"].get(route.path_format, {}).items():
            if method.upper() in (route.methods or ()):
                operation["x-role"] = role_of(route)
    return described


@router.get("/api")
def reference_page(request: Request, described: Annotated[dict[str, Any], Depends(openapi)]) -> Response:
    schemas = described["components"].get("schemas", {})
    topics = defaultdict(list)
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            found = {"method": method.upper(), "path": path, "inputs": _inputs(operation, schemas)}
            topics[operation["tags"][0]].append(operation | found)
    return render(request, "access/reference.html", {"topics": topics})


def _inputs(operation: dict[str, Any], schemas: dict[str, Any]) -> list[dict[str, Any]]:
    inputs = list(operation.get("parameters", []))
    for kind, content in operation.get("requestBody", {}).get("content", {}).items():
        body = _resolved(content.get("schema", {}), schemas)
        inputs += [
            {
                "name": name,
                "in": kind.rpartition("/")[2],
                "required": name in body.get("required", ()),
                "schema": part,
            }
            for name, part in body.get("properties", {}).items()
        ]
    return [given | {"type": _type(given.get("schema", {}), schemas)} for given in inputs]


def _resolved(schema: dict[str, Any], schemas: dict[str, Any]) -> dict[str, Any]:
    return schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _type(schema: dict[str, Any], schemas: dict[str, Any]) -> str:
    schema = _resolved(schema, schemas)
    if "anyOf" in schema:
        return " | ".join(_type(part, schemas) for part in schema["anyOf"] if part.get("type") != "null")
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if schema.get("type") == "array":
        return f"[{_type(schema.get('items', {}), schemas)}]"
    if "properties" in schema:
        return f"{{{', '.join(schema['properties'])}}}"
    return schema.get("format") or schema.get("type", "any")
