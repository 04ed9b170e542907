"""The commands that show and learn heuristics."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cocktail.cli import lessons, options, terminal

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
        lessons.check_outputs([output], corpus, dialect)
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
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.heuristics.model import as_toml, load_model
    from cocktail.learning import mining
    from cocktail.learning.adapting import with_conventions

    texts = lessons.as_texts(
        read_documents(corpus, Dialect(source, encoding, word_column)), network, None
    )
    assumed = with_conventions(load_model(model), texts, None, None).assumptions
    mined = list(
        mining.mine(lessons.as_cases(texts, assumed, gold_mentions), precision, coverage, top)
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
    partial: options.Partial = None,
    hints: options.Corrections = None,
    tune: options.Tune = True,
    check: options.Check = True,
) -> None:
    """Adapt a model to a corpus: tune the network, and count the evidence for each rule."""
    from cocktail.formats.inputs import Dialect
    from cocktail.learning.adapting import Lesson, with_conventions

    dialect = Dialect(source, encoding, word_column)
    lessons.check_outputs([output], corpus, dialect, [Path(model), *filter(None, [hints])])
    before = lessons.as_stated(model, scheme, singletons)
    texts = lessons.to_learn_from(corpus, dialect, model, network, partial, hints)
    start = with_conventions(before, texts, scheme, singletons)
    lesson = Lesson(start, terminal.track, rules_only=rules_only, tune=tune)
    learned = lesson.learn(texts) if not check or lessons.helps(before, lesson, texts) else before
    learned.save(output)
    terminal.say(f"wrote {output}, in the {learned.scheme} scheme")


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
    partial: options.Partial = None,
    hints: options.Corrections = None,
    tune: options.Tune = True,
    check: options.Check = True,
) -> None:
    """Adapt a model to a corpus, and learn new rules from it and from unlabelled text."""
    from cocktail.files import write_whole
    from cocktail.formats.inputs import Dialect
    from cocktail.learning.adapting import Lesson, with_conventions
    from cocktail.learning.bootstrapping import Bootstrapping, Round
    from cocktail.output.curve import learning_curve

    dialect, read = Dialect(source, encoding, word_column), [Path(model), *filter(None, [hints])]
    lessons.check_outputs(filter(None, (output, plot)), corpus, dialect, read, unlabelled or ())
    before = lessons.as_stated(model, scheme, singletons)
    texts = lessons.to_learn_from(corpus, dialect, model, network, partial, hints)
    passages = lessons.read_passages(unlabelled, encoding, words)
    start = with_conventions(before, texts, scheme, singletons)
    curve: dict[str, list[float]] = {"precision": [], "recall": [], "f1": []}

    def report(done: Round) -> None:
        for name, values in curve.items():
            values.append(100 * done.scores["muc"][name])
        measures = ", ".join(f"{name} {values[-1]:.1f}" for name, values in curve.items())
        gain = (
            f"{len(done.added)} rules added, {done.net_links:+} links held out"
            if done.number
            else "as counted"
        )
        terminal.say(f"round {done.number}: {gain}; MUC {measures}")

    raw = lessons.label_passages(passages, texts[0].network, start.assumptions, gold_mentions)
    loop = Bootstrapping(rounds, raw, printed_gain, report)
    lesson = Lesson(
        loop.taught(start, rules_only), terminal.track, gold_mentions, rules_only, tune, loop
    )
    learned = lesson.learn(texts) if not check or lessons.helps(before, lesson, texts) else before
    learned.save(output)
    if plot and curve["f1"]:
        write_whole(plot, learning_curve(curve))
    elif plot:
        terminal.say(f"{plot}: not drawn, since nothing was learned")
    terminal.say(f"wrote {output}: {len(learned.heuristics) - len(before.heuristics)} new rules")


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
    rounds: options.Rounds = ROUNDS,
    printed_gain: options.PrintedGain = False,
    as_json: options.Json = False,
) -> None:
    """Cross-validate from the seed rules, ten documents a fold, and print the paper's Table 4."""
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.heuristics.model import load_model
    from cocktail.learning.adapting import with_conventions
    from cocktail.learning.bootstrapping import Bootstrapping
    from cocktail.learning.crossval import cross_validate, seeds_of
    from cocktail.scoring.metrics import summarise

    dialect = Dialect(source, encoding, word_column)
    sourced = [
        (str(path), document) for path in corpus for document in read_documents([path], dialect)
    ]
    texts = lessons.as_texts([document for _, document in sourced], network, False)
    passages = lessons.read_passages(unlabelled, encoding, words)
    start = seeds_of(with_conventions(load_model(model), texts, scheme, None))
    cases = lessons.as_cases(texts, start.assumptions, gold_mentions)
    raw = lessons.label_passages(passages, texts[0].network, start.assumptions, gold_mentions)
    loop = Bootstrapping(rounds, raw, printed_gain)
    tallies = cross_validate(start, cases, loop, rules_only, terminal.track)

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
