"""What a worker does to each document."""

import json
from dataclasses import dataclass
from functools import lru_cache

from cocktail.batch.jobs import Conversion, Task, load_resolver
from cocktail.entities.sightings import Sighting, find_sightings
from cocktail.hints import Hints
from cocktail.resolver import resolve_document
from cocktail.settings import Settings


@dataclass(frozen=True)
class Sighter(Conversion):
    settings: str  # in JSON

    def render(self, task: Task) -> str:
        document = task.document
        result = resolve_document(load_resolver(self.settings), document)
        sightings = find_sightings(result.text, result.chains, _hints(self.settings))
        return json.dumps([document.id, document.where, list(sightings)])


def unpack(rendered: str) -> tuple[str, str, list[Sighting]]:
    """A document's id, its place and its sightings."""
    document, place, sightings = json.loads(rendered)
    return document, place, [Sighting(*sighting) for sighting in sightings]


@lru_cache(maxsize=1)
def _hints(settings: str) -> Hints:
    return Settings.model_validate_json(settings).hints
