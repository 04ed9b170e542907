"""What the large network says of a passage, for the small one to learn from.

A lesson is kept on disk once it is made. `python -m training.teacher` makes them ahead of a run, so
that another core can do that work.
"""

import os
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import typer

from cocktail.arrays import Floats, Ints
from cocktail.english.labels import SCHEMES
from cocktail.networks.building import install
from cocktail.networks.manifest import read_manifest
from cocktail.networks.pieces import KINDS_OF_PIECES
from cocktail.networks.store import shipped
from training import corpora
from training.examples import Example, Lesson
from training.recipes import RECIPES
from training.schedule import schedule

SHORTEST = 60  # words; in less, it is unsure what is a mention
_SYNTAX = ("sentence_starts", "tags", "heads", "relations")


class Teacher:
    def __init__(self, name: str, lessons: Path) -> None:
        folder = install(name, None)
        self.manifest = read_manifest(folder)
        self.lessons = lessons / folder.name
        self.lessons.mkdir(parents=True, exist_ok=True)
        self._pieces = KINDS_OF_PIECES[self.manifest.pieces](folder)
        # The heads run apart from the encoder, so that one pass serves every scheme.
        reader = onnx.utils.Extractor(onnx.shape_inference.infer_shapes(_with_states(folder)))
        self._encoder = _session(reader.extract_model(["pieces"], ["states"]).SerializeToString())
        self._heads = _session(shipped(name) / "heads.onnx")
        self._scorers = {
            scorer: _session(folder / f"{scorer}.onnx") for scorer in ("antecedents", "speakers")
        }

    def taught(self, passage: Example) -> Example:
        """The passage, parsed and with its lesson."""
        if len(passage.words) < SHORTEST or not passage.teachable:
            return corpora.parsed(passage)
        path = self.lessons / f"{sha256(' '.join(passage.words).encode()).hexdigest()[:20]}.npz"
        if not path.exists():
            parsed, part = corpora.parsed(passage), path.with_suffix(f".{os.getpid()}.npz")
            syntax = {name: getattr(parsed, name) for name in _SYNTAX}
            np.savez(part, allow_pickle=False, **syntax, **self._read(parsed))
            part.replace(path)
        with np.load(path) as kept:
            names = self.manifest.choices, self.manifest.chances
            lesson = Lesson(
                dict(zip(names[0], kept["choices"], strict=True)),
                dict(zip(names[1], kept["chances"], strict=True)),
                kept["vectors"].astype(np.float32),
            )
            syntax = {} if passage.heads else {name: kept[name].tolist() for name in _SYNTAX}
        return replace(passage, lesson=lesson, **syntax)

    def _read(self, passage: Example) -> dict[str, Floats]:
        manifest, words = self.manifest, passage.words
        starts, paragraphs = np.array(passage.sentence_starts), np.array(passage.paragraph_starts)
        pointers = np.isin(manifest.choices, ("first", "last"))
        choices, chances, vectors = [], [], []
        for window in self._pieces.windows(words, starts, manifest.window, manifest.longest_window):
            known = starts[window].astype(np.int64)
            known[0] = 1
            inputs = self._pieces.encode(words[window], known > 0, paragraphs[window])
            (states,) = self._encoder.run(None, {"pieces": inputs.pop("pieces")})
            inputs |= {"states": states, "known_starts": known}
            by_scheme = [
                self._heads.run(None, inputs | {"scheme": np.array([manifest.schemes.index(name)])})
                for name in SCHEMES
            ]
            choices.append(np.stack([each[0] for each in by_scheme], 1))
            choices[-1][pointers] += window.start
            chances.append(np.stack([each[1] for each in by_scheme], 1))
            vectors.append(by_scheme[0][2].astype(np.float16))
        return {
            "choices": np.concatenate(choices, 2),
            "chances": np.concatenate(chances, 2),
            "vectors": np.concatenate(vectors),
        }

    def score(self, scorer: str, **inputs: Floats | Ints) -> list[Floats]:
        return list(self._scorers[scorer].run(None, inputs))


def _with_states(folder: Path) -> onnx.ModelProto:
    model = onnx.load(folder / "reader.onnx")
    states = onnx.helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, None)
    model.graph.value_info.append(states)
    return model


def _session(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, disabled_optimizers=["SkipLayerNormFusion"])


def main(data: Path, checkpoints: Path = Path("build"), seed: int = 1) -> None:
    stage = RECIPES["small"].stages[-1]
    assert stage.teacher
    teacher = Teacher(stage.teacher, checkpoints)
    passages = {name: list(corpora.load(data, name)) for name in stage.shares}
    for step, batch in enumerate(schedule(passages, stage, seed), 1):
        for passage in batch:
            teacher.taught(passage)
        if step % 100 == 0:
            print(f"{step}/{stage.steps}", flush=True)


if __name__ == "__main__":
    typer.run(main)
