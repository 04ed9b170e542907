"""The commands that measure: score and evaluate."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cocktail.cli import options, terminal
from cocktail.errors import CocktailError

_LABELS = {"mentions": "Mentions", "muc": "MUC", "bcub": "B-cubed", "ceafm": "CEAF-m"}
_LABELS |= {"ceafe": "CEAF-e", "blanc": "BLANC", "lea": "LEA"}
_MEASURES = ("recall", "precision", "f1")


def score(
    key: Annotated[Path, Argument(help="The true chains: a file or folder.")],
    response: Annotated[Path, Argument(help="The chains to score, in any format.")],
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    match: options.Match = "exact",
    singletons: options.Singletons = True,
    by_document: Annotated[bool, Option("--by-document", help="Score each document too.")] = False,
    against: Annotated[
        Path | None, Option(help="A second response, for a paired bootstrap test.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Score a response against a key, as the reference scorer does."""
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.scoring.alignment import pair_documents
    from cocktail.scoring.matching import compare
    from cocktail.scoring.metrics import paired_bootstrap, summarise

    dialect = Dialect(source, encoding, word_column)
    keys = read_documents([key], dialect)

    def tallies(path: Path) -> list[Any]:
        pairs = pair_documents(keys, read_documents([path], dialect))
        return [compare(*pair, match, bool(singletons)) for pair in pairs]

    ours = tallies(response)
    scores = summarise(ours)
    if by_document:
        scores["documents"] = {k.id: summarise([t]) for k, t in zip(keys, ours, strict=True)}
    if against:
        scores["against"] = paired_bootstrap(ours, tallies(against))
    if as_json:
        return terminal.show_json(scores)
    if by_document:
        columns = ("muc", "bcub", "ceafe")
        rows = (
            [name, *(s[c]["f1"] for c in columns), s["conll"]]
            for name, s in scores["documents"].items()
        )
        terminal.show_table(["F1", *map(_LABELS.__getitem__, columns), "CoNLL"], rows)
        terminal.show("")
    _show_scores(scores)
    if test := scores.get("against"):
        low, high = (100 * edge for edge in test["interval"])
        terminal.show(
            f"\n{against} differs by {100 * test['difference']:+.2f} CoNLL F1 "
            f"(95% interval {low:+.2f} to {high:+.2f}; p = {test['p_value']:.4f})"
        )
    return None


def evaluate(
    corpus: options.Corpus,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    gold_mentions: options.GoldMentions = False,
    rules_only: options.RulesOnly = False,
    min_confidence: options.MinConfidence = 0.0,
    method: options.Method = "partition",
    match: options.Match = "exact",
    singletons: options.Singletons = None,
    raw: Annotated[
        bool, Option("--raw", help="Ignore the corpus's tokens, sentences and speakers.")
    ] = False,
    breakdown: Annotated[
        bool, Option("--breakdown", help="Show precision by kind and by heuristic.")
    ] = False,
    errors: Annotated[
        bool, Option("--errors", help="List the wrong and missed links in context.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Resolve an annotated corpus, and score the result."""
    from cocktail.evaluation.corpus import Evaluation, as_raw_text
    from cocktail.evaluation.gap import summarise_gap
    from cocktail.formats.gap import Question
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.resolver import Resolver, resolve_document

    documents = read_documents(corpus, Dialect(source, encoding, word_column))
    if not any(document.chains for document in documents):
        raise CocktailError(f"{corpus[0]}: no annotated chains to score against")
    questions = [d.original for d in documents if isinstance(d.original, Question)]
    if 0 < len(questions) < len(documents):
        raise CocktailError("GAP has a measure of its own: evaluate it apart from other corpora")
    resolver = Resolver.load(
        model,
        network=network,
        rules_only=rules_only,
        min_confidence=min_confidence,
        method=method,
        singletons=singletons,
    )
    if questions and gold_mentions:
        raise CocktailError("--gold-mentions: GAP does not mark a text's mentions")
    results = (
        resolve_document(resolver, as_raw_text(document) if raw else document, gold_mentions)
        for document in terminal.track(documents, "Documents")
    )
    if questions:
        scores = summarise_gap(zip(questions, results, strict=True))
        return (
            terminal.show_json({"gap": scores, **scores["overall"]})
            if as_json
            else _show_gap(scores)
        )
    evaluation = Evaluation(match, singletons is not False)
    for document, result in zip(documents, results, strict=True):
        evaluation.add(document, result)
    scores = evaluation.summary() | ({"errors": evaluation.mistakes} if errors else {})
    return terminal.show_json(scores) if as_json else _show_evaluation(scores, breakdown)


def _show_scores(scores: dict[str, Any]) -> None:
    rows = [[label, *(scores[name][m] for m in _MEASURES)] for name, label in _LABELS.items()]
    terminal.show_table(
        ["", "Recall", "Precision", "F1"], [*rows, ["CoNLL", "", "", scores["conll"]]]
    )


def _show_gap(scores: dict[str, Any]) -> None:
    rows = (
        [name, *(scores[name][m] for m in _MEASURES)]
        for name in ("overall", "masculine", "feminine")
    )
    terminal.show_table(["GAP", "Recall", "Precision", "F1"], rows)
    if scores["ratio"] is not None:
        terminal.show(f"feminine over masculine: {scores['ratio']:.3f}")


def _show_evaluation(scores: dict[str, Any], breakdown: bool) -> None:
    for error in scores.get("errors", ()):
        why = f" [{', '.join(error['heuristics'])}]" * bool(error["heuristics"])
        terminal.show(
            f"{error['document']}: {error['error']}: {error['context']} "
            f"-> {error['antecedent_text']}{why}"
        )
    for title, key in (("Anaphor", "by_kind"), ("Heuristic", "by_heuristic")) if breakdown else ():
        terminal.show_table(
            [title, "Fired", "Right", "Precision"],
            ([n, *c.values()] for n, c in scores[key].items()),
        )
        terminal.show("")
    _show_scores(scores)
    confidence = scores["confidence"]
    if confidence["auroc"] is not None:
        terminal.show(
            f"\nConfidence: calibration error {confidence['calibration_error']:.3f}, AUROC "
            f"{confidence['auroc']:.3f}. "
            f"Links whose strongest evidence is a readable rule: {scores['readable_share']:.1%}."
        )
