"""What the service and the adapters for retrieval frameworks share."""

from os import PathLike
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from cocktail.batch.jobs import load_resolver
from cocktail.output.rewriting import Rewriting
from cocktail.settings import Settings

ENTITIES_KEY = "cocktail_entities"


class Rewriter(BaseModel):
    """Plain data, since frameworks pickle their steps and key their caches by them."""

    model_config = ConfigDict(frozen=True)

    settings: str = Field(repr=False)  # in JSON
    rewriting: Rewriting
    entities_key: str | None

    @classmethod
    def load(
        cls, model: str | PathLike[str], entities_key: str | None = ENTITIES_KEY, **options: Any
    ) -> Self:
        """`options` are those of `Resolver.load` and of `Result.rewrite`."""
        rewriting = {name: options.pop(name) for name in Rewriting.model_fields if name in options}
        return cls(
            settings=Settings.load(model, **options).model_dump_json(),
            rewriting=Rewriting.checked(rewriting),
            entities_key=entities_key,
        )

    def __call__(self, text: str) -> tuple[str, dict[str, list[str]]]:
        """The rewritten text, and the metadata to add: its names, the most mentioned first."""
        result = load_resolver(self.settings).resolve(text)
        chains = sorted(result.chains, key=lambda chain: -len(chain.mentions))
        names = (c.name for c in chains if any(m.kind == "name" for m in c.mentions))
        added = {self.entities_key: list(dict.fromkeys(names))} if self.entities_key else {}
        return result.rewrite(**dict(self.rewriting)).text, added
