"""A corpus's entities. Their mentions wait in a temporary database, and not in memory."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from cocktail.entities.merging import Merger
from cocktail.entities.sightings import Sighting
from cocktail.files import encode
from cocktail.hints import Hints

_TABLES = """
CREATE TABLE documents (name TEXT UNIQUE);
CREATE TABLE sightings (document INT, content TEXT);
CREATE TABLE placings (entity TEXT, sighting INT, reason TEXT, PRIMARY KEY (entity, sighting));
CREATE TABLE passages (document INT, start INT, entity TEXT, PRIMARY KEY (document, start, entity));
"""


@dataclass(slots=True)
class Entity:
    id: str
    names: Counter[str] = field(default_factory=Counter)  # how many chains go by each
    types: Counter[str] = field(default_factory=Counter)
    forms: set[str] = field(default_factory=set)
    documents: int = 0
    mentions: int = 0
    doubtful: bool = False  # one mention in all the corpus, with nothing to bear out its type

    @property
    def name(self) -> str:
        """The commonest, and an acronym only if nothing spells it out."""
        return max(sorted(self.names), key=lambda n: (not n.isupper(), self.names[n], len(n)))

    @property
    def type(self) -> str:
        return max(sorted(self.types), key=self.types.__getitem__)

    @property
    def aliases(self) -> list[str]:
        return sorted({*self.forms, *self.names} - {self.name})


class Appearance(NamedTuple):
    """An entity in one document."""

    document: str
    name: str
    reason: str | None  # None if the entity is one chain, so that nothing was merged
    mentions: list[tuple[int, int, str]]


class Register:
    """Add each document, and then call `merge` once."""

    def __init__(self, hints: Hints) -> None:
        self._merger = Merger(hints)
        self._database = sqlite3.connect("")  # a file that goes when it is closed
        self._database.executescript(_TABLES)
        self.entities: list[Entity] = []

    def close(self) -> None:
        self._database.close()

    def add(self, document: str, place: str, sightings: Iterable[Sighting]) -> None:
        """A document goes by its id and, if that is taken, by its place too."""
        run = self._database.execute
        name = encode(document).decode()
        while not (added := run("INSERT OR IGNORE INTO documents VALUES (?)", [name])).rowcount:
            name += f" ({encode(place).decode()})"
        for sighting in sightings:
            self._merger.hear(sighting)
            run("INSERT INTO sightings VALUES (?, ?)", [added.lastrowid, json.dumps(sighting)])

    def merge(self, doubtful: bool) -> int:
        """Fills `entities`, those in the most documents first. Returns how many it left out."""
        run = self._database.execute
        entities: dict[str, Entity] = {}
        rows = run(
            "SELECT document, name, s.rowid, content FROM sightings s"
            " JOIN documents d ON d.rowid = document ORDER BY s.rowid"
        )
        for (document, name), group in groupby(rows, lambda row: row[:2]):
            seen = set()
            for *_, number, content in group:
                sighting = Sighting(*json.loads(content))
                own, kind, reason = self._merger.place(sighting, name)
                entity = entities.setdefault(own, Entity(own))
                entity.names[sighting.name] += 1
                entity.types[kind] += 1
                entity.forms.update(sighting.aliases)
                entity.mentions += len(sighting.mentions)
                entity.documents += own not in seen
                entity.doubtful = entity.mentions == 1 and sighting.doubtful
                seen.add(own)
                run("INSERT INTO placings VALUES (?, ?, ?)", [own, number, reason])
                for start in sighting.passages:
                    run("INSERT OR IGNORE INTO passages VALUES (?, ?, ?)", [document, start, own])
        kept = (entity for entity in entities.values() if doubtful or not entity.doubtful)
        self.entities = sorted(kept, key=lambda e: (-e.documents, -e.mentions, e.id))
        return len(entities) - len(self.entities)

    def appearances(self, entity: Entity) -> Iterator[Appearance]:
        rows = self._database.execute(
            "SELECT name, reason, content FROM placings JOIN sightings s ON s.rowid = sighting"
            " JOIN documents d ON d.rowid = document WHERE entity = ? ORDER BY sighting",
            [entity.id],
        )
        for document, group in groupby(rows, lambda row: row[0]):
            found = [(reason, Sighting(*json.loads(content))) for _, reason, content in group]
            reasons = "; ".join(dict.fromkeys(reason for reason, _ in found))
            mentions = sorted(mention for _, sighting in found for mention in sighting.mentions)
            merged = entity.names.total() > 1
            yield Appearance(document, found[0][1].name, reasons if merged else None, mentions)

    def pairs(self) -> Iterator[tuple[str, str, int, int]]:
        """Two entities, and in how many passages and documents they stand together."""
        kept = {entity.id for entity in self.entities}
        rows = self._database.execute(
            "SELECT a.entity, b.entity, count(*), count(DISTINCT a.document)"
            " FROM passages a JOIN passages b USING (document, start)"
            " WHERE a.entity < b.entity GROUP BY 1, 2 ORDER BY 1, 2"
        )
        return (row for row in rows if row[0] in kept and row[1] in kept)
