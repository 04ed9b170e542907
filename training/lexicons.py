"""Builds the word lists that come from WordNet 3.0 and from the 1990 US census."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import typer

from cocktail.english.lexicon import FOLDER, MOST_RELATED

_CLASSES = {5: "animal", 18: "person"}  # WordNet's lexicographer files
_TOO_BROAD = frozenset("entity abstraction object whole unit matter thing being relation".split())


class Synset(NamedTuple):
    lexicographer_file: int
    words: list[str]
    pointers: list[tuple[str, str, str]]  # symbol, target, and which words it joins


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        self.senses: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self.attested: set[str] = set()
        for part, letter in (("noun", "n"), ("verb", "v"), ("adj", "a")):
            for row in _rows(folder / f"data.{part}"):
                end = 4 + 2 * int(row[3], 16)
                links = row[end + 1 : end + 1 + 4 * int(row[end])]
                pointers = [
                    (links[n], links[n + 2] + links[n + 1], links[n + 3])
                    for n in range(0, len(links), 4)
                ]
                words = [word.partition("(")[0] for word in row[4:end:2]]
                self.synsets[letter + row[0]] = Synset(int(row[1]), words, pointers)
            for row in _rows(folder / f"index.{part}"):
                senses = int(row[2])
                self.senses[row[0]][letter] = [letter + offset for offset in row[-senses:]]
                if letter == "n" and int(row[-senses - 1]):
                    self.attested.add(row[0])

    def related(self, word: str) -> Iterator[str]:
        """Nouns that can take up a word again: synonyms, broader terms and derived nouns."""
        senses = self.senses[word]
        level = senses.get("n", [])[:2]
        for sense in senses.get("v", [])[:2] + senses.get("a", [])[:1]:
            for symbol, target, joined in self.synsets[sense].pointers:
                if symbol in "+\\" and target[0] == "n" and joined != "0000":
                    noun, source = self.synsets[target], self.synsets[sense].words
                    if source[int(joined[:2], 16) - 1].lower() == word:
                        yield noun.words[int(joined[2:], 16) - 1].lower()
        for _ in range(5):
            for sense in level:
                for name in self.synsets[sense].words:
                    last = name.lower().rpartition("_")[2]
                    if last in self.attested and sense in self.senses[last]["n"][:3]:
                        yield last
            pointers = (pointer for sense in level for pointer in self.synsets[sense].pointers)
            level = [target for symbol, target, _ in pointers if symbol[0] == "@"]

    def animacy(self, word: str) -> str:
        for sense in self.senses[word].get("n", [])[:1]:
            if word in self.synsets[sense].words:
                return _CLASSES.get(self.synsets[sense].lexicographer_file, "-")
        return "-"


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text().splitlines() if not line.startswith(" "))


def nouns(wordnet: WordNet) -> Iterator[str]:
    for word in sorted(filter(str.isalpha, wordnet.senses)):
        related = [w for w in dict.fromkeys(wordnet.related(word)) if w.isalpha() and w != word]
        related = [w for w in related if w not in _TOO_BROAD][:MOST_RELATED]
        if related or wordnet.animacy(word) != "-":
            yield f"{word}\t{' '.join([wordnet.animacy(word), *related])}\n"


def given_names(census: Path) -> Iterator[str]:
    """Names that are nearly always of one gender, the commonest first."""
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    for gender, name in (("masculine", "male"), ("feminine", "female")):
        for row in _rows(census / f"dist.{name}.first"):
            shares[row[0].lower()][gender] = float(row[1])
    for name, share in sorted(shares.items(), key=lambda item: -sum(item[1].values())):
        gender = max(share, key=share.__getitem__)
        if share[gender] >= max(0.93 * sum(share.values()), 0.002):
            yield f"{name} {gender}\n"


def main(wordnet: Path, census: Path | None = None) -> None:
    """WORDNET holds data.noun and its kin; CENSUS holds dist.male.first and dist.female.first."""
    text = "".join(nouns(WordNet(wordnet)))
    (FOLDER / "wordnet.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    if census:
        header = "# Given names of the 1990 US census, built by training/lexicons.py.\n"
        (FOLDER / "given-names.txt").write_text(header + "".join(given_names(census)))


if __name__ == "__main__":
    typer.run(main)
