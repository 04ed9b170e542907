"""A network in torch: an encoder and our heads."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cocktail.english.labels import ENTITY_TYPES, RELATIONS, SCHEMES, TAGS
from cocktail.networks.base import Weights
from cocktail.networks.features import FEATURES
from training.encoder import Encoder, drop
from training.recipes import RECIPES, Recipe

NEVER = -1e4
# What a word is in a scheme: the anchor of no mention, of a lone one, of a first or of a later one.
STATUSES = ("none", "lone", "opening", "later")
USES_OF_IT = ("thing", "nothing", "event")
WORD_HEADS = {
    "start": 2,
    "tag": len(TAGS),
    "type": len(ENTITY_TYPES),
    "gender": 2,
    "status": len(SCHEMES) * len(STATUSES),
    "it": len(USES_OF_IT),
}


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
        scores: Tensor = by_content + query.gather(1, columns)
        return scores


class AntecedentScorer(nn.Module):
    """Scores pairs of mentions against each other and against having no antecedent."""

    def __init__(self, vector: int, product: int, hidden: int) -> None:
        super().__init__()
        self.sizes = [product, hidden]
        self.mode = nn.Parameter(torch.zeros(2 * len(SCHEMES), vector))
        self.anaphor = nn.Linear(vector, product + hidden)
        self.antecedent = nn.Linear(vector, product + hidden)
        self.product = nn.Linear(product, hidden, bias=False)
        self.features = nn.Parameter(torch.randn(FEATURES, hidden) * 0.25)
        self.score = nn.Parameter(torch.randn(2 * len(SCHEMES), hidden, 1) * 0.01)
        self.shared_score = nn.Parameter(torch.randn(hidden, 1) * 0.1)
        self.alone = nn.Linear(vector, 1)

    def forward(
        self, vectors: Tensor, mode: Tensor, i: Tensor, j: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`mode` is twice the scheme's number, plus one if the mentions were given.

        The last layer comes out too, for `cocktail train` to tune.
        """
        states = functional.gelu(vectors + self.mode.index_select(0, mode))
        states = drop(states, 0.25, self.training)
        ours, our_own = (x.index_select(0, i) for x in self.anaphor(states).split(self.sizes, 1))
        theirs, their_own = (
            x.index_select(0, j) for x in self.antecedent(states).split(self.sizes, 1)
        )
        hidden = self.product(ours * theirs) + features.T @ self.features + our_own + their_own
        hidden = hidden.relu()
        scores = hidden @ (self.shared_score + self.score.index_select(0, mode)[0])
        return scores[:, 0], self.alone(states)[:, 0] + 2, hidden


class TieScorer(nn.Module):
    """Scores a stretch of words and a mention: a quotation's speaker, or a group's member."""

    SIZE, BANDS, MOST_BETWEEN = 64, 12, 4

    def __init__(self, vector: int) -> None:
        super().__init__()
        self.source, self.target = (nn.Linear(n * vector, 2 * self.SIZE) for n in (2, 1))
        self.distance = nn.Parameter(torch.randn(2 * self.BANDS + 1, self.SIZE) * 0.25)
        self.between = nn.Parameter(torch.randn(2 * self.MOST_BETWEEN + 1, self.SIZE) * 0.25)
        self.quoted = nn.Parameter(torch.randn(2, self.SIZE) * 0.25)
        self.score = nn.Linear(self.SIZE, 1)

    def forward(
        self,
        firsts: Tensor,
        lasts: Tensor,
        targets: Tensor,
        distance: Tensor,
        between: Tensor,
        quoted: Tensor,
    ) -> Tensor:
        """A row for each pair: the vectors of the stretch's edges and of the mention's anchor, the
        words and the quotations or sentences between them, and whether the mention is quoted.
        """
        source, target = (
            layer(drop(functional.gelu(vectors), 0.25, self.training))
            for layer, vectors in (
                (self.source, torch.cat([firsts, lasts], 1)),
                (self.target, targets),
            )
        )
        band = (distance.abs().float().log1p() * 2).long().clamp(max=self.BANDS) * distance.sign()
        apart = between.clamp(-self.MOST_BETWEEN, self.MOST_BETWEEN) + self.MOST_BETWEEN
        hidden = (source * target)[:, : self.SIZE] + (source + target)[:, self.SIZE :]
        hidden = (
            hidden + self.distance[band + self.BANDS] + self.between[apart] + self.quoted[quoted]
        )
        scores: Tensor = self.score(hidden.relu())[:, 0]
        return scores


class Network(nn.Module):
    def __init__(self, recipe: Recipe, base: Weights) -> None:
        super().__init__()
        self.recipe = recipe
        self.encoder = Encoder(base, recipe.layers, recipe.attention_heads, recipe.adapted)
        width = self.encoder.width
        self.word_hidden = nn.Linear(width, 256)
        self.word_output = nn.Linear(256 + width, sum(WORD_HEADS.values()))
        self.syntax_hidden = nn.Linear(width, 320)
        self.arc = Pointer(320, 160)
        self.dependent = nn.Linear(320, 128)
        self.governor = nn.Linear(320, 128)
        self.relation = nn.Linear(128, len(RELATIONS))
        self.extent_hidden = nn.Linear(width, recipe.vector)
        self.scheme = nn.Parameter(torch.zeros(len(SCHEMES), recipe.vector))
        self.first = Pointer(recipe.vector, 64)
        self.last = Pointer(recipe.vector, 96)
        self.vector = nn.Linear(width, recipe.vector)
        self.antecedents = AntecedentScorer(recipe.vector, recipe.product, recipe.hidden)
        self.speakers, self.members = TieScorer(recipe.vector), TieScorer(recipe.vector)
        if teacher := recipe.stages[-1].teacher:  # for training only, to guess its vectors
            self.echo = nn.Linear(width, RECIPES[teacher].vector)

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
        scores: Tensor = self.arc(syntax, syntax, distances)
        return scores.masked_fill(apart, NEVER)

    def relation_scores(self, syntax: Tensor, heads: Tensor) -> Tensor:
        hidden = self.dependent(syntax) + self.governor(syntax).index_select(0, heads)
        scores: Tensor = self.relation(functional.gelu(hidden))
        return scores

    def extent_scores(
        self, words: Tensor, scheme: Tensor, distances: Tensor, apart: Tensor
    ) -> tuple[Tensor, Tensor]:
        hidden = functional.gelu(self.extent_hidden(words) + self.scheme.index_select(0, scheme))
        return (
            self.first(hidden, hidden, distances).masked_fill(apart | (distances > 0), NEVER),
            self.last(hidden, hidden, distances).masked_fill(apart | (distances < 0), NEVER),
        )


def geometry(sentence: Tensor) -> tuple[Tensor, Tensor]:
    """The distance from each word to each other, and whether a sentence end lies between."""
    places = torch.ones_like(sentence).cumsum(0)
    return places[None] - places[:, None], sentence[None] != sentence[:, None]
