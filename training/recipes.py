"""How each network is made."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Stage:
    """A run of steps, with its own warming up and cooling down."""

    steps: int
    encoder_rate: float
    head_rate: float
    shares: dict[str, float]  # of the steps, by corpus
    fewest_words: int = 520  # a step; a document of GUM or LitBank has about 900
    teacher: str | None = None  # the network whose scores are learned beside any labels


@dataclass(frozen=True)
class Recipe:
    name: str
    base: str  # on the Hugging Face hub
    vocabulary: tuple[str, ...]  # the base's files that hold its pieces
    pieces: Literal["word-pieces", "byte-pairs"]
    prefix: str  # of the base's tensors
    layers: int
    attention_heads: int
    adapted: int  # the top layers that get adapters; with none, every weight is trained
    vector: int  # the size of what is kept of each word, for scoring pairs
    product: int
    hidden: int
    window: int
    longest_window: int
    training_windows: tuple[int, int]
    stages: tuple[Stage, ...]
    weights: dict[str, float]  # of the losses
    parser: str | None = None
    neurons: int = 0  # that each feed-forward layer is pruned to, if it is


_LATER_HEADS = {"it": 0.1, "speaker": 0.15, "member": 1.0}
RECIPES = {
    "small": Recipe(
        name="small",
        base="sentence-transformers/all-MiniLM-L6-v2",
        vocabulary=("vocab.txt",),
        pieces="word-pieces",
        prefix="",
        layers=6,
        attention_heads=12,
        adapted=0,
        vector=256,
        product=128,
        hidden=96,
        window=192,
        longest_window=320,
        training_windows=(140, 240),
        stages=(
            Stage(5600, 2.5e-4, 1.2e-3, {"gum": 0.40, "litbank": 0.17, "ewt": 0.26, "gap": 0.17}),
            Stage(
                6400,
                2e-4,
                8e-4,
                {"gum": 0.13, "litbank": 0.06, "ewt": 0.11, "gap": 0.09, "hard cases": 0.025}
                | {"wikipedia": 0.19, "news": 0.07, "manuals": 0.04, "meetings": 0.04}
                | {"books": 0.245},
                fewest_words=600,
                teacher="large",
            ),
        ),
        weights={"start": 3.0, "tag": 0.7, "arc": 1.0, "relation": 1.0, "type": 0.15}
        | {"gender": 0.05, "extent": 0.3, "status": 1.0, "antecedent": 0.5, "choice": 0.4}
        | _LATER_HEADS
        | {"taught status": 4.0, "taught extent": 0.5, "taught antecedent": 1.5}
        | {"taught vector": 1.5, "taught type": 0.1, "taught gender": 0.05}
        | {"taught it": 0.1, "taught speaker": 0.15},
        neurons=1088,
    ),
    # It learns arcs only because they help it to find the ends of mentions.
    "large": Recipe(
        name="large",
        base="FacebookAI/roberta-base",
        vocabulary=("vocab.json", "merges.txt"),
        pieces="byte-pairs",
        prefix="roberta.",
        layers=10,
        attention_heads=12,
        adapted=5,
        vector=384,
        product=192,
        hidden=128,
        window=360,
        longest_window=470,
        training_windows=(240, 380),
        stages=(
            Stage(
                2000, 7e-4, 1e-3, {"gum": 0.40, "litbank": 0.22, "gap": 0.24, "winogrande": 0.14}
            ),
        ),
        weights={"arc": 0.15, "type": 0.15, "gender": 0.05, "extent": 0.5, "status": 1.5}
        | {"antecedent": 1.0, "choice": 0.4}
        | _LATER_HEADS,
        parser="small",
    ),
}
