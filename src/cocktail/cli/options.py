"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Inputs = Annotated[
    list[Path] | None,
    Argument(metavar="[INPUT]...", help="Files or folders; standard input if none."),
]
Corpus = Annotated[list[Path], Argument(metavar="CORPUS...", help="Annotated files or folders.")]
From = Annotated[
    str | None,
    Option(
        "--from",
        metavar="FORMAT",
        help="text, html, csv, docx, pdf, jsonl, jsonlines, conll, conllu, muc, brat or gap; "
        "else by the extension.",
    ),
]
Encoding = Annotated[
    str, Option("--encoding", metavar="NAME", help="Of the inputs, such as utf-16 or cp1252.")
]
WordColumn = Annotated[
    int | None,
    Option("--word-column", min=1, metavar="N", help="The column of CoNLL's words, from 1."),
]
TextField = Annotated[
    str | None,
    Option("--text-field", metavar="NAME", help="The column or key that holds a record's text."),
]
Format = Literal[
    "chains",
    "json",
    "text",
    "same",
    "html",
    "conll",
    "conllu",
    "jsonlines",
    "muc",
    "brat",
    "csv",
    "quotations",
]
To = Annotated[Format, Option("--to", case_sensitive=False, help="The format of the results.")]
Output = Annotated[Path | None, Option("-o", "--output", help="A file or, for brat, a folder.")]
ModelOutput = Annotated[Path, Option("-o", "--output", help="The model file to write.")]
ModelName = Annotated[
    str, Option("--model", metavar="MODEL", help="general, muc, literary, paper, or a model file.")
]
NetworkName = Annotated[
    Literal["small", "large"],
    Option("--network", case_sensitive=False, help="large is slower, and right more often."),
]
GoldMentions = Annotated[
    bool, Option("--gold-mentions", help="Take the input's spans, and ignore its chains.")
]
RulesOnly = Annotated[
    bool, Option("--rules-only", help="Leave out the network's antecedent score.")
]
MinConfidence = Annotated[
    float, Option(min=0, max=1, help="Drop the links that are less sure than this.")
]
Hints = Annotated[Path | None, Option(help="What you know of the entities, in JSON or TOML.")]
Method = Annotated[
    Literal["partition", "ordered", "literal"],
    Option(case_sensitive=False, help="How the heuristics are combined."),
]
Singletons = Annotated[
    bool | None, Option("--singletons/--no-singletons", help="Whether chains of one mention count.")
]
Match = Annotated[
    Literal["exact", "head", "min"],
    Option(case_sensitive=False, help="When two mentions are the same."),
]
Scheme = Annotated[
    Literal["ontonotes", "muc", "litbank"] | None,
    Option(case_sensitive=False, help="What counts as a mention. By default, the corpus decides."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Unlabelled = Annotated[
    list[Path] | None, Option(help="Raw text: a file or folder. May be repeated.")
]
Words = Annotated[int, Option(min=1, help="The most unlabelled words to use, taken evenly.")]
Rounds = Annotated[int, Option(min=1, help="The most rounds of bootstrapping.")]
PrintedGain = Annotated[
    bool, Option("--printed-gain", help="Use FOIL-Gain with the sign that the paper prints.")
]
Partial = Annotated[
    bool | None,
    Option(
        "--partial/--complete", help="Whether only some chains are marked. By default, guessed."
    ),
]
Corrections = Annotated[
    Path | None, Option("--hints", help="Learn from these corrections to the texts.")
]
Tune = Annotated[bool, Option(help="Fit the mention detector and the pair scorer too.")]
Check = Annotated[bool, Option(help="Keep the starting model unless held-out texts show a gain.")]
