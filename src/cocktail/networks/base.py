"""The weights of a public encoder of BERT's shape, under the names that we use."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
from safetensors import safe_open

from cocktail.arrays import Floats

Weights: TypeAlias = dict[str, Floats]
WEIGHTS_FILE = "model.safetensors"
POSITIONS = 512
_PARTS = {
    "project": [f"attention.self.{role}" for role in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "narrow_norm": ["output.LayerNorm"],
}


def read_base(path: Path, prefix: str, layers: int) -> Weights:
    with safe_open(path, "numpy") as file:

        def joined(*names: str) -> Floats:
            return np.concatenate([file.get_tensor(prefix + name) for name in names])

        weights = {
            "pieces": joined("embeddings.word_embeddings.weight"),
            # RoBERTa's first two positions are padding's.
            "positions": joined("embeddings.position_embeddings.weight")[-POSITIONS:]
            + joined("embeddings.token_type_embeddings.weight")[0],
        }
        for kind in ("weight", "bias"):
            weights[f"norm.{kind}"] = joined(f"embeddings.LayerNorm.{kind}")
            for layer in range(layers):
                for ours, theirs in _PARTS.items():
                    names = (f"encoder.layer.{layer}.{name}.{kind}" for name in theirs)
                    weights[f"layers.{layer}.{ours}.{kind}"] = joined(*names)
    return weights
