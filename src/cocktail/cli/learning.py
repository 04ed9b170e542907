"""The commands that show and learn heuristics."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from cocktail.cli import options, terminal
from cocktail.errors import CocktailError

if TYPE_CHECKING:
    from cocktail.analysis.assumptions import Assumptions
    from cocktail.document import Document
    from cocktail.formats.inputs import Dialect
    from cocktail.learning.cases import Case
    from cocktail.networks.network import Network

ROUNDS, WORDS = 6, 500_000


def heuristics(
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    predicates: Annotated[
        bool, Option("--predicates", help="List what rules can ask instead.")
    ] = False,
    without: Annotated[
        list[str] | None, Option(metavar="RULE", help="Turn a rule off. May be repeated.")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", help="Write the model here instead.")
    ] = None,
) -> None:
    """List a model's rules, each with its description and an example, or turn some off."""
    from cocktail.files import refuse_overwriting
    from cocktail.heuristics.catalogue import list_heuristics, list_predicates
    from cocktail.heuristics.model import load_model

    if predicates:
        return terminal.show(list_predicates())
    chosen = load_model(model).without(without or ())
    if not output:
        return terminal.show(list_heuristics(chosen, network))
    refuse_overwriting([output], [Path(model)])
    return chosen.save(output)


def autotag(
    corpus: options.Corpus,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    output: Annotated[
        Path | None, Option("-o", "--output", help="Write every link here, as JSON lines.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Generate every link that a corpus implies, and print the paper's Table 1."""
    from cocktail.files import write_whole
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.learning.autotag import link_records, table

    dialect = Dialect(source, encoding, word_column)
    documents = read_documents(corpus, dialect)
    if output:
        _check_outputs([output], corpus, dialect)
        write_whole(output, (line for document in documents for line in link_records(document)))
    counts = table(documents)
    if as_json:
        terminal.show_json(counts)
    else:
        cells = counts | {"expansion_factor": f"{counts['expansion_factor']:.1f}"}
        terminal.show_table(
            ["Table 1", ""], ([name.replace("_", " "), v] for name, v in cells.items())
        )


def mine(
    corpus: options.Corpus,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    gold_mentions: options.GoldMentions = False,
    precision: Annotated[float, Option(min=0, max=1, help="1 allows no negative examples.")] = 0.9,
    coverage: Annotated[int, Option(min=1, help="The fewest right links of a rule.")] = 10,
    top: Annotated[int, Option(min=1, help="The most rules for each kind of anaphor.")] = 5,
) -> None:
    """Rank rules by their coverage of a corpus, ready to paste into a model."""
    from cocktail.formats.inputs import Dialect
    from cocktail.heuristics.model import as_toml, load_model
    from cocktail.learning import mining
    from cocktail.learning.adapting import with_conventions

    dialect = Dialect(source, encoding, word_column)
    documents = _annotated(corpus, dialect)
    assumed = with_conventions(
        load_model(model), _network(network), documents, None, None
    ).assumptions
    mined = list(
        mining.mine(
            _cases(documents, _network(network), assumed, gold_mentions), precision, coverage, top
        )
    )
    for rule, right, wrong, examples in mined:
        notes = [f"{rule.anaphor[0]}: {right} right, {wrong} wrong. {rule.in_words}", *examples]
        terminal.show("".join(f"# {note}\n" for note in notes) + as_toml(rule))
    if not mined:
        terminal.say("no rule is that precise and that wide; lower --precision or --coverage")


def train(
    corpus: options.Corpus,
    output: options.ModelOutput,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    rules_only: options.RulesOnly = False,
    scheme: options.Scheme = None,
    singletons: options.Singletons = None,
) -> None:
    """Adapt a model to a corpus, by counting the evidence for its rules there."""
    from cocktail.formats.inputs import Dialect
    from cocktail.heuristics.model import load_model
    from cocktail.learning.adapting import count_all, prepare_both, with_conventions

    dialect = Dialect(source, encoding, word_column)
    _check_outputs([output], corpus, dialect, [Path(model)])
    documents = _annotated(corpus, dialect)
    start = with_conventions(load_model(model), _network(network), documents, scheme, singletons)
    cases = prepare_both(documents, _network(network), start.assumptions, terminal.track)
    count_all(start, start, cases, rules_only, terminal.track).save(output)
    terminal.say(f"wrote {output}: {len(documents)} documents, in the {start.scheme} scheme")


def bootstrap(
    corpus: options.Corpus,
    output: options.ModelOutput,
    unlabelled: options.Unlabelled = None,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    gold_mentions: options.GoldMentions = False,
    rules_only: options.RulesOnly = False,
    scheme: options.Scheme = None,
    singletons: options.Singletons = None,
    words: options.Words = WORDS,
    rounds: options.Rounds = ROUNDS,
    printed_gain: options.PrintedGain = False,
    plot: Annotated[Path | None, Option(help="Draw the learning curve here, as SVG.")] = None,
) -> None:
    """Adapt a model to a corpus, and learn new rules from it and from unlabelled text."""
    from cocktail.files import write_whole
    from cocktail.formats.inputs import Dialect
    from cocktail.heuristics.model import load_model
    from cocktail.learning import bootstrapping
    from cocktail.learning.adapting import count_all, prepare_both, with_conventions
    from cocktail.output.curve import learning_curve

    dialect = Dialect(source, encoding, word_column)
    _check_outputs(filter(None, (output, plot)), corpus, dialect, [Path(model)], unlabelled or ())
    documents, passages = _annotated(corpus, dialect), _passages(unlabelled, encoding, words)
    start = with_conventions(load_model(model), _network(network), documents, scheme, singletons)
    cases = prepare_both(documents, _network(network), start.assumptions, terminal.track)
    curve: dict[str, list[float]] = {"precision": [], "recall": [], "f1": []}

    def report(done: bootstrapping.Round) -> None:
        for name, values in curve.items():
            values.append(100 * done.scores["muc"][name])
        measures = ", ".join(f"{name} {values[-1]:.1f}" for name, values in curve.items())
        gain = (
            f"{len(done.added)} rules added, {done.net_links:+} links held out"
            if done.number
            else "as counted"
        )
        terminal.say(f"round {done.number}: {gain}; MUC {measures}")

    raw = _unlabelled(passages, _network(network), start.assumptions, gold_mentions)
    grown = bootstrapping.bootstrap(
        start, cases[gold_mentions], raw, rules_only, rounds, report, printed_gain
    )
    count_all(grown, start, cases, rules_only, terminal.track).save(output)
    if plot:
        write_whole(plot, learning_curve(curve))
    terminal.say(f"wrote {output}: {len(grown.heuristics) - len(start.heuristics)} new rules")


def crossval(
    corpus: options.Corpus,
    unlabelled: options.Unlabelled = None,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    gold_mentions: options.GoldMentions = False,
    rules_only: options.RulesOnly = False,
    scheme: options.Scheme = None,
    words: options.Words = WORDS,
    rounds: options.Rounds = ROUNDS // 2,  # every fold repeats them
    printed_gain: options.PrintedGain = False,
    as_json: options.Json = False,
) -> None:
    """Cross-validate from the seed rules, ten documents a fold, and print the paper's Table 4."""
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.heuristics.model import load_model
    from cocktail.learning.adapting import annotated, with_conventions
    from cocktail.learning.crossval import cross_validate
    from cocktail.scoring.metrics import summarise

    dialect = Dialect(source, encoding, word_column)
    sourced = [
        (str(path), document) for path in corpus for document in read_documents([path], dialect)
    ]
    documents, passages = (
        annotated([document for _, document in sourced]),
        _passages(unlabelled, encoding, words),
    )
    start = with_conventions(load_model(model), _network(network), documents, scheme, None)
    cases = _cases(documents, _network(network), start.assumptions, gold_mentions)
    raw = _unlabelled(passages, _network(network), start.assumptions, gold_mentions)
    tallies = cross_validate(start, cases, raw, rules_only, rounds, printed_gain, terminal.track)

    def table(part: str | None) -> dict[str, Any]:
        chosen = [n for n, (path, _) in enumerate(sourced) if part in (None, path)]
        return {row: summarise(each[n] for n in chosen) for row, each in tallies.items()}

    folders = [str(path) for path in corpus if path.is_dir() and corpus[1:]]
    parts = {folder: table(folder) for folder in folders}
    if as_json:
        return terminal.show_json(table(None) | ({"parts": parts} if parts else {}))
    for title, rows in {"All documents": table(None), **parts}.items():
        cells = (
            [row, *(s["muc"][m] for m in ("precision", "recall", "f1")), s["conll"]]
            for row, s in rows.items()
        )
        terminal.show_table([title, "MUC P", "MUC R", "MUC F", "CoNLL"], cells)
        terminal.show("")
    return None


def _check_outputs(
    outputs: Iterable[Path],
    corpus: Sequence[Path],
    dialect: "Dialect",
    others: Sequence[Path] = (),
    unlabelled: Sequence[Path] = (),
) -> None:
    """Before the work, not after it."""
    from cocktail.files import refuse_overwriting
    from cocktail.formats.inputs import find_inputs

    inputs = find_inputs(corpus, dialect) + (find_inputs(unlabelled) if unlabelled else [])
    for output in outputs:
        if output.is_dir() or not output.parent.is_dir():
            raise CocktailError(
                f"{output}: {'is a folder' if output.is_dir() else 'no such folder'}"
            )
        refuse_overwriting([output], [*others, *(file for item in inputs for file in item.files)])


def _network(name: str) -> "Network":
    from cocktail.networks.network import load_network

    return load_network(name)


def _annotated(corpus: Sequence[Path], dialect: "Dialect") -> "Sequence[Document]":
    from cocktail.formats.inputs import read_documents
    from cocktail.learning.adapting import annotated

    return annotated(read_documents(corpus, dialect))


def _cases(
    documents: "Sequence[Document]", network: "Network", assumed: "Assumptions", given: bool
) -> "list[Case]":
    from cocktail.learning.cases import prepare

    return [
        prepare(document, network, assumed, given)
        for document in terminal.track(documents, "Reading")
    ]


def _passages(paths: Sequence[Path] | None, encoding: str, most: int) -> "list[Document]":
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.learning.unlabelled import passages

    chosen, taken, total = passages(
        read_documents(paths, Dialect(encoding=encoding)) if paths else [], most
    )
    if taken < total:
        terminal.say(f"using {taken:,} of the {total:,} unlabelled words; --words sets the limit")
    return chosen


def _unlabelled(
    passages: "Sequence[Document]", network: "Network", assumed: "Assumptions", given: bool
) -> "list[Case]":
    from cocktail.learning.unlabelled import unlabelled_case

    return [
        unlabelled_case(part, network, assumed, given)
        for part in terminal.track(passages, "Unlabelled")
    ]
