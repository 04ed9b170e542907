"""Listening, from the first connection to the last answer."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn

from cocktail.files import naming
from cocktail.integrations.service.app import make_app
from cocktail.integrations.service.pool import Pool


def listen(host: str, port: int) -> socket.socket:
    with naming(f"cannot listen on {host}, port {port}"):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    # Connections inherit this. Without it each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    listener: socket.socket,
    pool: Pool,
    token: str | None,
    max_bytes: int,
    ready: Callable[[], None],
) -> None:
    """Returns after SIGTERM, once the requests in hand are answered."""
    # An access log would hold query strings, into which a client can put its text.
    app = make_app(pool, token, max_bytes)
    server = uvicorn.Server(uvicorn.Config(app, access_log=False, log_config=None, lifespan="off"))
    # uvicorn raises the signal again when it is done, which by default would skip our clean-up.
    signal.signal(signal.SIGTERM, server.handle_exit)

    async def run() -> None:
        async with pool.running():
            ready()
            await server.serve([listener])

    asyncio.run(run())
