"""A few steps of each recipe, from the corpora to files that the product runs."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cocktail.networks.network import Network

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("torch"), reason="needs the training extra"
)


def train(data, folder, network, steps):
    options = ["--network", network, "--steps", steps, "--examples", 3, "--checkpoints", folder]
    line = [sys.executable, "-m", "training", data, *options, "--output", folder / "files"]
    done = subprocess.run(list(map(str, line)), cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_small_network_is_trained_pruned_distilled_and_exported(data, tmp_path):
    printed = train(data, tmp_path, "small", 4)
    assert "8/8" in printed and "taught antecedent" in printed
    starts = np.array([True, False, False])
    reading = Network(tmp_path / "files").read(["Ada", "left", "."], starts, starts, True, "muc")
    assert reading.vectors.shape == (3, 256) and np.isfinite(reading.mention_chance).all()


def test_the_large_network_resumes_and_ships_only_what_it_learned(data, tmp_path):
    assert "1/1" in train(data, tmp_path, "large", 1)
    assert train(data, tmp_path, "large", 1) == ""
    assert 5e6 < sum(path.stat().st_size for path in (tmp_path / "files").iterdir()) < 15e6
