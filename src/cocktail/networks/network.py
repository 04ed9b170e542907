"""Running the bundled network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from cocktail.arrays import Flags, Floats, Ints
from cocktail.english.labels import SCHEMES
from cocktail.english.tokens import sure_sentence_starts
from cocktail.networks.pieces import Pieces

FOLDER = Path(__file__).parent.parent / "data" / "networks" / "small"


@dataclass(frozen=True)
class Reading:
    """What the network says of each word. Labels are indices into the lists in `labels`."""

    starts_sentence: Flags
    tag: Ints
    head: Ints  # a root is its own head
    relation: Ints
    first: Ints  # of the mention that this word would be the key of
    last: Ints
    type: Ints
    extent_odds: Floats
    person_odds: Floats
    feminine_odds: Floats
    mention_odds: Floats
    opening_odds: Floats  # of being the first mention of a longer chain
    later_odds: Floats
    vectors: Floats


class Network:
    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        # That fusion's kernel takes five times as long as the two that it replaces.
        unfused = {"disabled_optimizers": ["SkipLayerNormFusion"]}
        self._reader, self._scorer = (
            onnxruntime.InferenceSession(
                FOLDER / name, options, ["CPUExecutionProvider"], **unfused
            )
            for name in ("reader.onnx", "antecedents.onnx")
        )
        self._pieces = Pieces(FOLDER / "pieces.txt")

    def read(
        self, words: Sequence[str], known_starts: Flags, all_known: bool, scheme: str
    ) -> Reading:
        """Each window runs alone, because int8 scales depend on what shares a batch."""
        cuts = known_starts if all_known else known_starts | sure_sentence_starts(words)
        choices = np.zeros((7, len(words)), np.int32)
        odds = np.zeros((6, len(words)), np.float32)
        vectors = np.zeros((len(words), self._scorer.get_inputs()[0].shape[1]), np.float16)
        settings = {
            "find_starts": np.array([not all_known], np.int64),
            "scheme": np.array([SCHEMES.index(scheme)], np.int64),
        }
        for window in self._pieces.windows(words, cuts):
            known = known_starts[window].astype(np.int64)
            known[0] = 1
            inputs = {**self._pieces.encode(words[window], known > 0), "known_starts": known}
            outputs = self._reader.run(None, inputs | settings)
            choices[:, window], odds[:, window], vectors[window] = outputs
            choices[[2, 4, 5], window] += window.start
        starts, tag, head, relation, first, last, kind = choices
        extent, person, feminine, lone, opening, later = odds
        return Reading(
            starts > 0, tag, head, relation, first, last, kind,
            extent, person, feminine, lone + opening + later, opening, later, vectors,
        )  # fmt: skip

    def score_pairs(
        self, vectors: Floats, scheme: str, given: bool, i: Ints, j: Ints, features: Floats
    ) -> tuple[Floats, Floats]:
        """A score for each pair of rows of `vectors`, and for each row having no antecedent."""
        mode = np.array([2 * SCHEMES.index(scheme) + given], np.int64)
        inputs = {"vectors": vectors.astype(np.float32), "mode": mode, "features": features}
        inputs |= {"i": i.astype(np.int64), "j": j.astype(np.int64)}
        scores, alone = self._scorer.run(None, inputs)
        return scores, alone


@cache
def bundled() -> Network:
    """One network serves every resolver and thread of a process."""
    return Network()
