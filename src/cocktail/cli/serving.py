"""The command that answers over HTTP."""

import ipaddress
import logging
from typing import Annotated

from typer import Option

from cocktail.cli import options, terminal
from cocktail.errors import CocktailError


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    token: Annotated[
        str | None,
        Option(envvar="COCKTAIL_TOKEN", help="What clients must send as their bearer token."),
    ] = None,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, max=256, help="Processes to use.")] = 1,
    queue: Annotated[int, Option(min=0, help="The most requests that wait for a worker.")] = 64,
    max_bytes: Annotated[int, Option(min=1, help="The largest body of a request.")] = 4_000_000,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    rules_only: options.RulesOnly = False,
    min_confidence: options.MinConfidence = 0.0,
    hints: options.Hints = None,
    method: options.Method = "partition",
    singletons: options.Singletons = None,
) -> None:
    """Resolve over HTTP, with a playground and an OpenAPI page."""
    from cocktail.settings import Settings

    try:
        from cocktail.integrations.service import server
        from cocktail.integrations.service.pool import Pool
    except ModuleNotFoundError:
        raise CocktailError("serve needs FastAPI: pip install 'cocktail-coref[serve]'") from None
    if token is not None and not (token.isascii() and token.split() == [token]):
        raise CocktailError("--token: should be ASCII, not empty, and without spaces")
    settings = Settings.load(
        model,
        network=network,
        hints=hints,
        rules_only=rules_only,
        min_confidence=min_confidence,
        method=method,
        singletons=singletons,
    )
    logging.basicConfig(format="cocktail: %(message)s")
    with server.listen(host, port) as listener:
        address, port, *_ = listener.getsockname()
        if not token and not ipaddress.ip_address(address).is_loopback:
            terminal.say(f"warning: without --token, anyone who can reach {host} can use this")
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        pool = Pool(settings.model_dump_json(), jobs, queue)
        server.serve(listener, pool, token, max_bytes, lambda: terminal.say(f"serving on {url}"))
