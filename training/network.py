"""The analyser in torch: MiniLM's encoder and our heads.

The encoder is spelled out, not imported, so that windows of any length share one matrix product
with no padding, and so that the exported graph holds nothing else.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from cocktail.english.labels import ENTITY_TYPES, GENDERS, RELATIONS, SCHEMES, STATUSES, TAGS
from cocktail.networks.features import FEATURES
from cocktail.networks.pieces import SHAPES

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, LAYERS, ATTENTION_HEADS, VECTOR = 384, 6, 12, 256
NEVER = -1e4
WORD_HEADS = {
    "start": 2,
    "tag": len(TAGS),
    "type": len(ENTITY_TYPES),
    "gender": len(GENDERS),
    "status": len(SCHEMES) * len(STATUSES),
}


def drop(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with a uniform mask, which a CPU draws faster than torch's own."""
    if not training:
        return values
    return values * torch.rand_like(values).gt_(rate).div_(1 - rate)


class Layer(nn.Module):
    def __init__(self, neurons: int) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.widen = nn.Linear(WIDTH, neurons)
        self.narrow = nn.Linear(neurons, WIDTH)
        self.narrow_norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def attend(self, states: Tensor, sizes: list[int] | None) -> Tensor:
        """`sizes` cuts the states into windows; without it they are one window."""
        attended, projected = [], self.project(states).float()
        for window in projected.split(sizes, 1) if sizes else [projected]:
            query, key, value = window.view(1, -1, 3, ATTENTION_HEADS, 32).permute(2, 0, 3, 1, 4)
            with torch.autocast("cpu", enabled=False):  # its bfloat16 gradient is four times slower
                mixed = functional.scaled_dot_product_attention(query, key, value)
            attended.append(mixed.transpose(1, 2).reshape(1, -1, WIDTH))
        return torch.cat(attended, 1)

    def forward(self, states: Tensor, sizes: list[int] | None) -> Tensor:
        mixed = self.mix(self.attend(states, sizes))
        states = self.mix_norm(states + drop(mixed, 0.1, self.training))
        fed = self.narrow(functional.gelu(self.widen(states)))
        return self.narrow_norm(states + drop(fed, 0.1, self.training))


class Encoder(nn.Module):
    def __init__(self, neurons: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(30522, WIDTH).requires_grad_(False)
        self.positions = nn.Embedding(512, WIDTH)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(SHAPES, WIDTH), freeze=False)
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(Layer(neurons) for _ in range(LAYERS))

    def load_base(self, weights: Path) -> None:
        base = load_file(weights)
        state = {
            "pieces.weight": base["embeddings.word_embeddings.weight"],
            "positions.weight": base["embeddings.position_embeddings.weight"]
            + base["embeddings.token_type_embeddings.weight"][0],
            "shapes.weight": self.shapes.weight,
        }
        for part in ("weight", "bias"):
            state[f"norm.{part}"] = base[f"embeddings.LayerNorm.{part}"]
            for layer in range(LAYERS):
                ours, theirs = f"layers.{layer}", f"encoder.layer.{layer}"
                state[f"{ours}.project.{part}"] = torch.cat(
                    [base[f"{theirs}.attention.self.{x}.{part}"] for x in ("query", "key", "value")]
                )
                for name, source in (
                    ("mix", "attention.output.dense"),
                    ("mix_norm", "attention.output.LayerNorm"),
                    ("widen", "intermediate.dense"),
                    ("narrow", "output.dense"),
                    ("narrow_norm", "output.LayerNorm"),
                ):
                    state[f"{ours}.{name}.{part}"] = base[f"{theirs}.{source}.{part}"]
        self.load_state_dict(state)

    def forward(
        self, pieces: Tensor, shapes: Tensor, places: Tensor, sizes: list[int] | None
    ) -> Tensor:
        states = self.pieces(pieces) + self.positions(places) + self.shapes(shapes)
        states = drop(self.norm(states[None]), 0.1, self.training)
        for layer in self.layers:
            states = layer(states, sizes)
        return states[0]


class Pointer(nn.Module):
    """Lets each word point at another, by content and by distance."""

    REACH = 20

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.query = nn.Linear(inputs, size + 2 * self.REACH + 1)
        self.key = nn.Linear(inputs, size)

    def forward(self, sources: Tensor, targets: Tensor, distances: Tensor) -> Tensor:
        query = self.query(sources)
        by_content = query[:, : self.size] @ self.key(targets).T * self.size**-0.5
        columns = distances.clamp(-self.REACH, self.REACH) + self.REACH + self.size
        return by_content + query.gather(1, columns)


class AntecedentScorer(nn.Module):
    """Scores pairs of mentions against each other and against having no antecedent."""

    def __init__(self) -> None:
        super().__init__()
        self.mode = nn.Embedding.from_pretrained(torch.zeros(2 * len(SCHEMES), VECTOR), False)
        self.anaphor = nn.Linear(VECTOR, 128 + 96)
        self.antecedent = nn.Linear(VECTOR, 128 + 96)
        self.product = nn.Linear(128, 96, bias=False)
        self.features = nn.Parameter(torch.randn(FEATURES, 96) * 0.25)
        self.score = nn.Parameter(torch.randn(2 * len(SCHEMES), 96, 1) * 0.01)
        self.shared_score = nn.Parameter(torch.randn(96, 1) * 0.1)
        self.alone = nn.Linear(VECTOR, 1)

    def forward(
        self, vectors: Tensor, mode: Tensor, i: Tensor, j: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`mode` is twice the scheme's number, plus one if the mentions were given."""
        states = drop(functional.gelu(vectors + self.mode(mode)), 0.25, self.training)
        ours, theirs = self.anaphor(states), self.antecedent(states)
        product = ours[:, :128].index_select(0, i) * theirs[:, :128].index_select(0, j)
        hidden = self.product(product) + features.T @ self.features
        hidden = hidden + ours[:, 128:].index_select(0, i) + theirs[:, 128:].index_select(0, j)
        scores = hidden.relu() @ (self.shared_score + self.score.index_select(0, mode)[0])
        return scores[:, 0], self.alone(states)[:, 0] + 2


class Network(nn.Module):
    def __init__(self, neurons: int = 4 * WIDTH) -> None:
        super().__init__()
        self.encoder = Encoder(neurons)
        self.word_hidden = nn.Linear(WIDTH, 256)
        self.word_output = nn.Linear(256 + WIDTH, sum(WORD_HEADS.values()))
        self.syntax_hidden = nn.Linear(WIDTH, 320)
        self.arc = Pointer(320, 160)
        self.dependent = nn.Linear(320, 128)
        self.governor = nn.Linear(320, 128)
        self.relation = nn.Linear(128, len(RELATIONS))
        self.extent_hidden = nn.Linear(WIDTH, 256)
        self.scheme = nn.Embedding.from_pretrained(torch.zeros(len(SCHEMES), 256), freeze=False)
        self.first = Pointer(256, 64)
        self.last = Pointer(256, 96)
        self.vector = nn.Linear(WIDTH, VECTOR)
        self.antecedents = AntecedentScorer()

    def words(self, states: Tensor, first_piece: Tensor, last_piece: Tensor) -> Tensor:
        pooled = states.index_select(0, first_piece) + states.index_select(0, last_piece)
        return drop(pooled, 0.15, self.training)

    def word_scores(self, words: Tensor) -> dict[str, Tensor]:
        scores = self.word_output(torch.cat([functional.gelu(self.word_hidden(words)), words], 1))
        return dict(zip(WORD_HEADS, scores.split(list(WORD_HEADS.values()), 1), strict=True))

    def syntax(self, words: Tensor) -> Tensor:
        return functional.gelu(self.syntax_hidden(words))

    def arc_scores(self, syntax: Tensor, distances: Tensor, apart: Tensor) -> Tensor:
        """A root points at itself."""
        return self.arc(syntax, syntax, distances).masked_fill(apart, NEVER)

    def relation_scores(self, syntax: Tensor, heads: Tensor) -> Tensor:
        hidden = self.dependent(syntax) + self.governor(syntax).index_select(0, heads)
        return self.relation(functional.gelu(hidden))

    def extent_scores(
        self, words: Tensor, scheme: Tensor, distances: Tensor, apart: Tensor
    ) -> tuple[Tensor, Tensor]:
        hidden = functional.gelu(self.extent_hidden(words) + self.scheme(scheme))
        return (
            self.first(hidden, hidden, distances).masked_fill(apart | (distances > 0), NEVER),
            self.last(hidden, hidden, distances).masked_fill(apart | (distances < 0), NEVER),
        )


def geometry(sentence: Tensor) -> tuple[Tensor, Tensor]:
    """The distance from each word to each other, and whether a sentence end lies between."""
    places = torch.ones_like(sentence).cumsum(0)
    return places[None] - places[:, None], sentence[None] != sentence[:, None]
