"""Every accuracy figure of docs/results.md, as Markdown. Name sections to get just those."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.analyser import measure
from benchmarks.genres import leave_one_out
from benchmarks.running import muc, run, run_all, table
from cocktail import Resolver
from tests import marked


def corpora(data: Path) -> None:
    options = [
        "",
        " --raw",
        " --rules-only",
        " --method ordered",
        " --method literal",
        " --gold-mentions",
    ]
    lines = [f"evaluate ontogum/test{option}" for option in options]
    lines += [
        "evaluate gum/test --model muc --no-singletons",
        "evaluate litbank/test --model literary",
    ]
    lines += ["evaluate litbank/test"]
    rows = (
        [f"`{line}`", *muc(s), s["bcub"]["f1"], s["ceafe"]["f1"], s["conll"]]
        for line, s in run_all(data, lines)
    )
    table("cocktail … | MUC P | MUC R | MUC F1 | B-cubed F1 | CEAF-e F1 | CoNLL F1", rows)


def gender(data: Path) -> None:
    gap = run(data, "evaluate gap/gap-validation.tsv --json")["gap"]
    parts = ("overall", "masculine", "feminine")
    table(
        "GAP F1 | masculine | feminine | ratio",
        [[*(gap[part]["f1"] for part in parts), f"{gap['ratio']:.2f}"]],
    )
    lines = (
        f"evaluate winobias/dev_type{n}_{side}.conll" for n in (1, 2) for side in ("pro", "anti")
    )
    scores = [s["conll"] for _, s in run_all(data, lines)]
    table(
        "WinoBias, CoNLL F1 | pro-stereotypical | anti-stereotypical",
        [["type 1", *scores[:2]], ["type 2", *scores[2:]]],
    )


def confidence(data: Path) -> None:
    least = (0, 0.5, 0.7, 0.8, 0.9, 0.95)
    runs = [
        s
        for _, s in run_all(
            data, [f"evaluate ontogum/test --raw --min-confidence {x}" for x in least]
        )
    ]
    error, area = runs[0]["confidence"].values()
    table(
        "calibration error | AUROC | links with a readable heuristic",
        [[f"{error:.3f}", f"{area:.3f}", runs[0]["readable_share"]]],
    )
    rows = []
    for threshold, scores in zip(least, runs, strict=True):
        fired, right = (
            sum(kind[n] for kind in scores["by_kind"].values()) for n in ("fired", "right")
        )
        rows.append([str(threshold), fired, right / fired, *muc(scores)[:2], scores["conll"]])
    table("`--min-confidence` | links | right | MUC P | MUC R | CoNLL F1", rows)


def everyday(_data: Path) -> None:
    resolver = Resolver.load()
    sets = {name: marked.cases(name) for name in ("everyday-cases.jsonl", "reported-cases.jsonl")}
    sets["wordings.txt"] = marked.wordings("wordings.txt")
    rows = (
        [
            f"`{name}`",
            len(cases),
            sum(not case.faults(resolver.resolve(case.text)) for case in cases),
        ]
        for name, cases in sets.items()
    )
    table("under `tests/data` | cases | wholly right", rows)


def network(data: Path) -> None:
    dev, test = (measure(data, split) for split in ("dev", "test"))
    table("| dev | test", ([name, dev[name], test[name]] for name in dev))


def genres(data: Path) -> None:
    table("genre | counted with it | counted without it", leave_one_out(data))


SECTIONS = {f.__name__: f for f in (corpora, gender, confidence, everyday, network, genres)}


def main(data: Path, sections: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for name in sections or SECTIONS:
        print(f"## {name}\n")
        SECTIONS[name](data.resolve())


if __name__ == "__main__":
    typer.run(main)
