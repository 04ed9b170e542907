"""Which entity each sighting belongs to, and why. No decision depends on the order of documents."""

from collections import Counter, defaultdict
from typing import NamedTuple

from cocktail.english import lexicon
from cocktail.entities import names
from cocktail.entities.sightings import Sighting
from cocktail.hints import Hints

HINT = "the hints name it"
FULL_NAME = "same full name"
NAME_AND_TYPE = "same name and type"
RETYPED = "same name, and the type that other documents bear out"
ACRONYM = "an acronym that the corpus spells out in one way only"
ONE_DOCUMENT = "same name in one document"
_PREVAILS = 0.75  # of the chains of one name whose type the text bears out
_DWELLS = 3  # mentions; a text that dwells on "Python" most likely means the well-known one
_ATTESTED = 2  # chains that must link an acronym to a name, unless one text defines it


class Placing(NamedTuple):
    entity: str  # its id
    type: str
    reason: str


class Merger:
    """Hears of every sighting once, and can then place each. It keeps only counts by name."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._firm_types: dict[str, Counter[str]] = defaultdict(Counter)
        self._genders: dict[str, Counter[str]] = defaultdict(Counter)
        self._spellings: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)

    def hear(self, sighting: Sighting) -> None:
        key = names.key_of(sighting.name, sighting.type)
        if sighting.firm:
            self._firm_types[key][sighting.type] += 1
        if sighting.gender:
            self._genders[key][sighting.gender] += 1
        if sighting.type != "person" and sighting.hint is None:
            for alias in sighting.aliases:
                if names.stands_for(alias, sighting.name):
                    weight = _ATTESTED if alias == sighting.defines else 1
                    self._spellings[names.key_of(alias, "")][key, sighting.type] += weight

    def place(self, sighting: Sighting, document: str) -> Placing:
        if sighting.hint is not None:
            return Placing(self._hinted_id(sighting.hint, sighting.name), sighting.type, HINT)
        kind = self._type(sighting)
        key = names.key_of(sighting.name, kind)
        reason = (
            RETYPED if kind != sighting.type else FULL_NAME if kind == "person" else NAME_AND_TYPE
        )
        spellings = self._spellings.get(key if names.acronym_of(sighting.name) else "", Counter())
        meanings = {long for (long, _), weight in spellings.items() if weight >= _ATTESTED}
        if len(meanings) == 1 and (min(meanings), kind) in spellings:
            key, reason = min(meanings), ACRONYM
        passing = kind not in self._firm_types.get(key, ()) and len(sighting.mentions) < _DWELLS
        weak = not names.is_distinctive(key, kind) or (passing and names.is_slight(key, kind))
        if weak or len(meanings) > 1 or self._dissents(key, sighting):
            return Placing(f"{kind}:{key}@{document}", kind, ONE_DOCUMENT)
        return Placing(f"{kind}:{key}", kind, reason)

    def _type(self, sighting: Sighting) -> str:
        """The network's guess gives way where what documents say of a name points one way."""
        key = names.key_of(sighting.name, sighting.type)
        firm = self._firm_types.get(key, Counter())
        if sighting.firm or not firm or key in lexicon.given_names():
            return sighting.type
        ((kind, count),) = firm.most_common(1)
        if count < _PREVAILS * firm.total():
            return sighting.type
        # Clubs, firms and people take the names of places, and the network tells those apart.
        if kind in ("person", "place") or sighting.type == "place" or len(key) < 3:
            return sighting.type
        return kind if sighting.type == "person" or kind == "organization" else sighting.type

    def _dissents(self, key: str, sighting: Sighting) -> bool:
        """Whether it is "she" where as many chains say "he", or the other way round."""
        genders = self._genders.get(key, Counter())
        return sighting.gender is not None and 2 * genders[sighting.gender] <= genders.total()

    def _hinted_id(self, hint: int, name: str) -> str:
        given = self._hints.entities[hint].id if hint < len(self._hints.entities) else None
        return given or f"hint:{'-'.join(names.words_of(name))}"
