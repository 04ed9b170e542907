"""All that makes one resolver differ from another. Every shell builds one of these."""

from os import PathLike
from typing import Self, get_args

from pydantic import BaseModel, ConfigDict

from cocktail.errors import CocktailError
from cocktail.files import warn
from cocktail.heuristics.model import Model, load_model
from cocktail.hints import Hints, HintSource, load_hints
from cocktail.networks.network import locate
from cocktail.resolution.decisions import Method


class Settings(BaseModel):
    """Plain data that names no file, so its JSON can travel to any worker or be saved."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: Model
    network: str = "small"
    hints: Hints = Hints()
    rules_only: bool = False
    min_confidence: float = 0.0
    method: Method = "partition"
    singletons: bool | None = None  # None leaves it to the model

    @classmethod
    def load(
        cls,
        model: str | PathLike[str] = "general",
        *,
        network: str = "small",
        hints: HintSource = None,
        rules_only: bool = False,
        min_confidence: float = 0.0,
        method: Method = "partition",
        singletons: bool | None = None,
    ) -> Self:
        """Reads the files that a user names, and refuses what cannot work."""
        if not 0 <= min_confidence <= 1:
            raise CocktailError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        if method not in get_args(Method):
            raise CocktailError(f"no method {method!r}; choose from {', '.join(get_args(Method))}")
        locate(network)
        loaded = load_model(model)
        if loaded.networks and network not in loaded.networks:
            warn(
                f"{model}: counted with the {loaded.networks[0]} network, so its confidence is not "
                f"calibrated for {network}; `cocktail train --network {network}` counts it again"
            )
        return cls(
            model=loaded,
            network=network,
            hints=load_hints(hints),
            rules_only=bool(rules_only),
            min_confidence=min_confidence,
            method=method,
            singletons=None if singletons is None else bool(singletons),
        )
