"""How often `cocktail entities` merges and types rightly, on samples that a model has labelled.

The corpus is a part of the raw text that took no part in making the cues. Whatever a sample holds
that has no label yet is printed with its context, to be judged and added to entity-labels.tsv.
"""

import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import typer

LABELS = Path(__file__).with_name("entity-labels.tsv")
SAMPLE = 100


def held_out(raw: Path) -> dict[str, str]:
    """Every fourth record of each file, and every tenth of the long meetings."""
    texts = {}
    for path in sorted(raw.glob("*.jsonl")):
        lines = path.read_bytes().splitlines()
        for number in range(3, len(lines), 10 if path.stem == "meetings" else 4):
            texts[f"{path.stem}:{number + 1}"] = json.loads(lines[number])["text"]
    return texts


def run(texts: dict[str, str], output: Path) -> list[dict]:
    if not output.exists():
        records = "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items())
        command = [sys.executable, "-m", "cocktail", "entities", "--from", "jsonl", "-o", output]
        subprocess.run(command, input=records.encode(), check=True)
    return json.loads(output.read_bytes())["entities"]


def drawn(items: list[dict], count: int, salt: str) -> list[dict]:
    """At random, yet much the same when the items change, so that most labels still serve."""
    return sorted(items, key=lambda item: sha256(f"{salt} {item['id']}".encode()).digest())[:count]


def context(texts: dict[str, str], appearance: dict) -> str:
    mentions, text = appearance["mentions"], texts[appearance["id"]]
    named = next((m for m in mentions if appearance["name"] in m["text"]), mentions[0])
    start, end = named["start"], min(named["end"], named["start"] + 80)
    shown = f"{text[max(start - 60, 0) : start]}[{text[start:end]}]{text[end : end + 50]}"
    return " ".join(shown.split())


def main(data: Path, output: Path) -> None:
    """OUTPUT keeps the entities, and is read again if it is there."""
    texts = held_out(data / "raw")
    entities = run(texts, output)
    merged = [entity for entity in entities if len(entity["documents"]) > 1]
    print(f"{len(texts)} documents, {len(entities)} entities, {len(merged)} in several documents")
    rows = (line.rpartition("\t") for line in LABELS.read_text(encoding="utf-8").splitlines())
    labels = {item: verdict for item, _, verdict in rows}
    for question, population, shown in (("merge", merged, 2), ("type", entities, 1)):
        verdicts = []
        for entity in drawn(population, SAMPLE, question):
            appearances = drawn(entity["documents"], shown, entity["id"])
            item = "\t".join([question, entity["id"], " ".join(a["id"] for a in appearances)])
            verdicts.append(labels.get(item))
            if item not in labels:
                print(item, *(context(texts, a) for a in appearances), sep="\n    ")
        counts = (verdicts.count(verdict) for verdict in ("right", "wrong", None))
        print("{}s: {} right, {} wrong, {} not labelled".format(question, *counts))


if __name__ == "__main__":
    typer.run(main)
