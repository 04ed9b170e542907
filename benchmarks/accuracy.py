"""Every accuracy figure of docs/results.md, as Markdown. Name sections to get just those."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.analyser import measure
from benchmarks.groups import measure as measure_groups
from benchmarks.running import muc, run_all, table
from cocktail import Resolver
from tests import marked

NETWORKS = ("small", "large")


def corpora(data: Path) -> None:
    options = ("", " --raw", " --rules-only", " --method ordered", " --gold-mentions")
    lines = [f"evaluate ontogum/test{option}" for option in options]
    lines += ["evaluate gum/test --model muc --no-singletons"]
    lines += ["evaluate litbank/test --model literary"]
    small, large = (run_all(data, (f"{x} --network {name}" for x in lines)) for name in NETWORKS)
    rows = (
        [f"`{line}`", *muc(one)[:2], one["conll"], *muc(other)[:2], other["conll"]]
        for line, (_, one), (_, other) in zip(lines, small, large, strict=True)
    )
    table(
        "cocktail … | `small`: MUC P | MUC R | CoNLL F1 | `large`: MUC P | MUC R | CoNLL F1", rows
    )


def gender(data: Path) -> None:
    lines = (f"evaluate gap/gap-validation.tsv --network {name}" for name in NETWORKS)
    parts = ("overall", "masculine", "feminine")
    rows = (
        [name, *(s["gap"][part]["f1"] for part in parts), f"{s['gap']['ratio']:.2f}"]
        for name, (_, s) in zip(NETWORKS, run_all(data, lines), strict=True)
    )
    table("network | GAP F1 | masculine | feminine | ratio", rows)
    files = [f"winobias/dev_type{n}_{side}.conll" for n in (1, 2) for side in ("pro", "anti")]
    rows = (
        [
            name,
            *(
                s["conll"]
                for _, s in run_all(data, (f"evaluate {f} --network {name}" for f in files))
            ),
        ]
        for name in NETWORKS
    )
    table("WinoBias, CoNLL F1 | type 1: pro-stereotypical | anti | type 2: pro | anti", rows)


def confidence(data: Path) -> None:
    line, least = "evaluate ontogum/test --raw", (0, 0.5, 0.7, 0.9)
    scores = run_all(data, (f"{line} --network {name}" for name in NETWORKS))
    table(
        "network | calibration error | AUROC | links whose strongest evidence is a readable rule",
        (
            [name, *(f"{x:.3f}" for x in s["confidence"].values()), s["readable_share"]]
            for name, (_, s) in zip(NETWORKS, scores, strict=True)
        ),
    )
    rows = []
    runs = run_all(data, (f"{line} --min-confidence {x}" for x in least))
    for threshold, (_, s) in zip(least, runs, strict=True):
        fired, right = (sum(kind[n] for kind in s["by_kind"].values()) for n in ("fired", "right"))
        rows.append([str(threshold), fired, right / fired, *muc(s)[:2], s["conll"]])
    table("`--min-confidence` | links | right | MUC P | MUC R | CoNLL F1", rows)


def groups(data: Path) -> None:
    paths = sorted([*data.glob("gum/dev/*.conllu"), *data.glob("gum/test/*.conllu")])
    counts, names = (
        measure_groups(data, paths, Resolver.load()),
        ("gold", "gold they", "found", "right"),
    )
    table(" | ".join(names), [[counts[name] for name in names]])


def everyday(_data: Path) -> None:
    resolvers = [Resolver.load(network=name) for name in NETWORKS]
    sets = {name: marked.cases(name) for name in ("everyday-cases.jsonl", "reported-cases.jsonl")}
    sets["wordings.txt"] = marked.wordings("wordings.txt")
    rows = (
        [
            f"`{name}`",
            len(cases),
            *(sum(not c.faults(each.resolve(c.text)) for c in cases) for each in resolvers),
        ]
        for name, cases in sets.items()
    )
    table("under `tests/data` | cases | wholly right: `small` | `large`", rows)


def network(data: Path) -> None:
    dev, test = (measure(data, split) for split in ("dev", "test"))
    table("| dev | test", ([name, dev[name], test[name]] for name in dev))


SECTIONS = {f.__name__: f for f in (corpora, gender, confidence, groups, everyday, network)}


def main(data: Path, sections: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for name in sections or SECTIONS:
        print(f"## {name}\n")
        SECTIONS[name](data.resolve())


if __name__ == "__main__":
    typer.run(main)
