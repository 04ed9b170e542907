"""The routes, and what a request must pass before it gets a worker."""

import secrets
from concurrent.futures import BrokenExecutor
from functools import partial
from importlib.resources import files
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.requests import ClientDisconnect

from cocktail import __version__
from cocktail.errors import CocktailError
from cocktail.integrations.service import answers
from cocktail.integrations.service.pool import Pool, log

_REFUSALS = {
    400: "The record, its hints or an option is bad.",
    401: "The token is missing or wrong.",
    413: "The body is too large.",
    503: "The queue is full.",
}


def make_app(pool: Pool, token: str | None, max_bytes: int) -> FastAPI:
    app = FastAPIOffline(
        title="cocktail",
        version=__version__,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # it would call an outside service
    )
    playground = files("cocktail").joinpath("data/playground/index.html").read_bytes()
    bearer = HTTPBearer(auto_error=False)

    async def respond(request: Request, with_page: bool) -> Response:
        if token:
            shown = await bearer(request)
            if not (shown and secrets.compare_digest(shown.credentials.encode(), token.encode())):
                challenge = {"WWW-Authenticate": "Bearer"}
                raise HTTPException(401, "send the token as Authorization: Bearer", challenge)
        body = await _read(request, max_bytes)
        if pool.full:
            raise HTTPException(503, "the queue is full; try again", {"Retry-After": "1"})
        work = partial(answers.answer, body, dict(request.query_params), with_page)
        try:
            return Response(await pool.run(work), media_type="application/json")
        except CocktailError as error:
            # The message may quote half a surrogate pair.
            raise HTTPException(400, str(error).encode(errors="replace").decode()) from None
        except (BrokenExecutor, MemoryError):
            raise HTTPException(500, "the worker died, perhaps for want of memory") from None
        except Exception as error:
            log.error("a request failed with %s", type(error).__name__)  # its message may quote
            raise HTTPException(500, "a fault in cocktail; `resolve` will show it") from None

    @app.post(
        "/resolve",
        dependencies=[Depends(bearer)] if token else [],
        openapi_extra=_describe_request(),
        responses={status: {"description": cause} for status, cause in _REFUSALS.items()},
    )
    async def resolve(request: Request) -> Response:
        """Takes one record, and answers as `cocktail resolve --to json` does."""
        return await respond(request, with_page=False)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers even while every worker is busy."""
        return {"status": "ok", "version": __version__}

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(playground)

    @app.post("/playground", include_in_schema=False)
    async def play(request: Request) -> Response:
        return await respond(request, with_page=True)

    return app


async def _read(request: Request, max_bytes: int) -> bytes:
    too_large = HTTPException(413, f"the body is over the limit of {max_bytes:,} bytes")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return bytes(body)


def _describe_request() -> dict[str, Any]:
    """For the OpenAPI page. The body is checked by the reader of `.jsonl`, and not by FastAPI."""
    properties = {
        "text": {"type": "string"},
        "id": {"description": "Returned as it came, like any other key."},
        "hints": {"type": "object", "description": "As a hints file in JSON has them."},
        **answers.Options.model_json_schema()["properties"],
    }
    record = {
        "schema": {"type": "object", "properties": properties},
        "example": {"id": 1, "text": "Nora Lind left. She waved.", "edits": True},
    }
    return {"requestBody": {"required": True, "content": {"application/json": record}}}
