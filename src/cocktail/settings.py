"""All that makes one resolver differ from another. Every shell builds one of these."""

from os import PathLike
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from cocktail.errors import CocktailError
from cocktail.files import complaint, warn
from cocktail.heuristics.model import Model, load_model
from cocktail.hints import Hints, HintSource, load_hints
from cocktail.networks.network import load_network
from cocktail.networks.store import locate
from cocktail.resolution.decisions import Method
from cocktail.structured import load_json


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
        cls, model: str | PathLike[str] = "general", *, hints: HintSource = None, **options: Any
    ) -> Self:
        """From the files that a user names, and the other fields as `options`."""
        return cls._usable(str(model), model=load_model(model), hints=load_hints(hints), **options)

    @classmethod
    def restore(cls, saved: str, place: str, **options: Any) -> Self:
        """From the JSON of a model and hints, which any release may have written."""
        stored = load_json(saved, place)
        if not isinstance(stored, dict):
            raise CocktailError(f"{place}: expected a JSON object")
        return cls._usable(place, **stored | options)

    @classmethod
    def _usable(cls, source: str, **fields: Any) -> Self:
        least, method = fields.get("min_confidence", 0), fields.get("method", "partition")
        if not 0 <= least <= 1:
            raise CocktailError(f"the least confidence must be from 0 to 1, not {least}")
        if method not in get_args(Method):
            raise CocktailError(f"no method {method!r}; choose from {', '.join(get_args(Method))}")
        try:
            settings = cls.model_validate(fields)
        except ValidationError as error:
            raise CocktailError(f"{source}: {complaint(error)}") from None
        network, counted = settings.network, settings.model.networks
        locate(network)
        if counted and network not in counted:
            warn(
                f"{source}: counted with the {counted[0]} network, so its confidence is not "
                f"calibrated for {network}; `cocktail train --network {network}` counts it again"
            )
        if network in settings.model.tuning and not settings.model.assumptions.tuning(
            load_network(network)
        ):
            warn(f"{source}: tuned on other weights of {network}; `cocktail train` tunes it again")
        return settings
