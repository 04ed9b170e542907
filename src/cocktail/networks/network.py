"""Running a network."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf, NoSuchFile

from cocktail.arrays import Flags, Floats, Ints
from cocktail.english.labels import LABELS
from cocktail.english.tokens import sure_sentence_starts
from cocktail.errors import CocktailError
from cocktail.networks.manifest import read_manifest
from cocktail.networks.pieces import KINDS_OF_PIECES
from cocktail.networks.reading import Reading
from cocktail.networks.store import locate

_POINTERS = ("head", "first", "last")  # the choices that are words of the window
_SHORT = 40  # words


class Network:
    """The files of one folder, ready to run. It keeps nothing of any text."""

    def __init__(self, folder: Path) -> None:
        try:
            self.manifest = read_manifest(folder)
            self._reader = _session(folder / "reader.onnx")
            self._scorer = _session(folder / "antecedents.onnx")
            self.fingerprint = sha256((folder / "antecedents.onnx").read_bytes()).hexdigest()[:12]
            self._pieces = KINDS_OF_PIECES[self.manifest.pieces](folder)
        except (OSError, ValueError, Fail, InvalidProtobuf, NoSuchFile):
            name = folder.name.partition("-")[0]
            raise CocktailError(
                f"{folder}: the network's files are damaged; run `cocktail download {name}`"
            ) from None
        self._labels = {
            name: np.array([LABELS[name].index(label) for label in labels], np.int32)
            for name, labels in self.manifest.labels.items()
        }

    @property
    def name(self) -> str:
        return self.manifest.name

    def read(
        self,
        words: Sequence[str],
        starts: Flags,
        paragraphs: Flags,
        all_known: bool,
        scheme: str,
        threads: int = 1,
    ) -> Reading:
        """`starts` marks the known sentence starts; unless they are `all_known`, more are found."""
        found: dict[str, Any] = {}
        if self.manifest.parser:
            parser = load_network(self.manifest.parser)
            found |= vars(parser.read(words, starts, paragraphs, all_known, scheme, threads))
            starts, all_known = found["starts_sentence"], True
            del found["vectors"]
        own = self._outputs(words, starts, paragraphs, all_known, scheme, threads)
        own["mention_chance"] = own["lone_chance"] + own["opening_chance"] + own["later_chance"]
        # On a sentence or two, the parser is the better judge of what is a mention.
        found = own | found if len(words) < _SHORT else found | own
        found["starts_sentence"] = found["starts_sentence"] > 0
        return Reading(**{name: found[name] for name in Reading.__annotations__})

    def _outputs(
        self,
        words: Sequence[str],
        starts: Flags,
        paragraphs: Flags,
        all_known: bool,
        scheme: str,
        threads: int,
    ) -> dict[str, Any]:
        """Each window runs alone, because int8 scales depend on what shares a batch."""
        manifest = self.manifest
        cuts = starts if all_known else starts | sure_sentence_starts(words)
        choices = np.zeros((len(manifest.choices), len(words)), np.int32)
        chances = np.zeros((len(manifest.chances), len(words)), np.float32)
        vectors = np.zeros((len(words), self._scorer.get_inputs()[0].shape[1]), np.float16)
        pointers = np.isin(manifest.choices, _POINTERS)
        settings = {
            "find_starts": np.array([not all_known], np.int64),
            "scheme": np.array([manifest.schemes.index(scheme)], np.int64),
        }
        wanted = [each.name for each in self._reader.get_inputs()]

        def read(window: slice) -> None:
            known = starts[window].astype(np.int64)
            known[0] = 1
            inputs = self._pieces.encode(words[window], known > 0, paragraphs[window])
            inputs |= {"known_starts": known, **settings}
            outputs = _run(self._reader, {name: inputs[name] for name in wanted})
            choices[:, window], chances[:, window], vectors[window] = outputs
            choices[pointers, window] += window.start

        windows = self._pieces.windows(words, cuts, manifest.window, manifest.longest_window)
        with ThreadPoolExecutor(threads) as pool:  # onnxruntime lets go of Python's lock
            list((pool.map if threads > 1 else map)(read, windows))
        found: dict[str, Any] = dict(zip(manifest.choices, choices, strict=True))
        found |= {name: labels[found[name]] for name, labels in self._labels.items()}
        found |= {f"{n}_chance": row for n, row in zip(manifest.chances, chances, strict=True)}
        return found | {"vectors": vectors}

    def score_pairs(
        self, vectors: Floats, scheme: str, given: bool, i: Ints, j: Ints, features: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Scores for pairs of rows and for each row having none, and the pairs' last layer."""
        mode = np.array([2 * self.manifest.schemes.index(scheme) + given], np.int64)
        inputs = {"vectors": vectors.astype(np.float32), "mode": mode, "features": features}
        inputs |= {"i": i.astype(np.int64), "j": j.astype(np.int64)}
        scores, alone, hidden = _run(self._scorer, inputs)
        return scores, alone, hidden


def _run(session: onnxruntime.InferenceSession, inputs: dict[str, Any]) -> Any:
    with _out_of_memory():
        return session.run(None, inputs)


@contextmanager
def _out_of_memory() -> Iterator[None]:
    """onnxruntime says so only in the words of its own exceptions, which share no base class."""
    try:
        yield
    except Exception as error:
        if "bad_alloc" in str(error) or "Failed to allocate" in str(error):
            raise MemoryError from None
        raise


@_out_of_memory()
def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # That fusion's kernel takes five times as long as the two that it replaces.
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@cache
def load_network(name: str) -> Network:
    """One copy of a network serves every resolver and thread of a process."""
    return Network(locate(name))
