from collections import Counter

import pytest

from cocktail import Resolver


@pytest.fixture(scope="module")
def mentions():
    resolver = Resolver.load("muc", singletons=True)
    return lambda text: {m.text: m for c in resolver.resolve(text).chains for m in c.mentions}


def test_kinds_nesting_and_attributes(mentions):
    text = "Mrs. Dunn and her two sons bought a boat. They were glad. The engineer liked it."
    found = mentions(text)
    kinds = {
        "Mrs. Dunn": "name",
        "her": "possessive",
        "a boat": "indefinite",
        "The engineer": "definite",
        "it": "personal",
    }
    assert {words: found[words].kind for words in kinds} == kinds
    assert found["Mrs. Dunn and her two sons"].plural and found["her two sons"].plural
    assert text[slice(*found["her two sons"].head)] == "sons"
    assert (found["Mrs. Dunn"].gender, found["The engineer"].gender) == ("feminine", None)
    assert found["The engineer"].animate and not found["a boat"].animate


def test_pleonastic_it_is_no_mention(mentions):
    assert not {"It", "it"} & set(
        mentions("It was raining, and it seemed that the roof would fall.")
    )


def test_the_cast_of_pride_and_prejudice(data, resolver):
    text = (data / "books" / "1342_pride_and_prejudice.txt").read_text(encoding="utf-8")
    chains = resolver.resolve(text).chains
    homes = set()
    for name in ("Elizabeth", "Jane", "Mrs. Bennet", "Mr. Bennet", "Darcy", "Miss Darcy"):
        uses = Counter(c.id for c in chains for m in c.mentions if " ".join(m.text.split()) == name)
        ((home, count),) = uses.most_common(1)
        assert count >= 0.9 * uses.total(), name
        homes.add(home)
    assert len(homes) == 6
