"""The large network: its download, and its place wherever the small one has one."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cocktail import CocktailError, CocktailWarning, Resolver
from cocktail.networks import store
from cocktail.networks.manifest import read_manifest

TEXT = "Nora Lind left the office. She waved to her son."
BASE = read_manifest(store.shipped("large")).base


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv(store.CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def large():
    if not store.home("large").is_dir():
        assert not os.environ.get("CI"), "CI downloads the large network before the tests"
        pytest.skip("needs `cocktail download large`")


@pytest.fixture(scope="module")
def base_files(large):
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(found := try_to_load_from_cache(BASE.repository, "vocab.json"), str):
        pytest.skip("needs the base model in Hugging Face's cache")
    return Path(found).parent


def test_asking_for_it_too_soon_names_the_command(call, save, empty_cache):
    said = call(f"resolve {save('a.txt', TEXT)} --network large", status=1).err
    assert said == "cocktail: the large network is not here yet: run `cocktail download large`\n"
    with pytest.raises(CocktailError, match="cocktail download large"):
        Resolver.load(network="large")
    with pytest.raises(CocktailError, match="choose from large, small"):
        Resolver.load(network="huge")


def test_a_folder_with_missing_or_wrong_files_builds_nothing(call, save, empty_cache):
    folder = save("base/model.safetensors", "not weights").parent
    assert "vocab.json: not found" in call(f"download large --from {folder}", status=1).err
    for name in BASE.checksums:
        save(f"base/{name}", "not weights")
    assert (
        "model.safetensors: wrong checksum" in call(f"download large --from {folder}", status=1).err
    )
    assert not [path for path in empty_cache.iterdir() if path.is_dir()]


def test_two_downloads_at_once_mend_what_an_interrupted_one_left(
    command, cli, base_files, empty_cache
):
    home = store.home("large")
    for left in (home.with_suffix(".part"), home):
        left.mkdir(parents=True)
        shutil.copy(store.shipped("large") / "manifest.toml", left)
    assert (
        "damaged; run `cocktail download large`"
        in cli("resolve", "--network", "large", stdin=TEXT, status=1).stderr
    )
    line = [*command, "download", "large", "--from", str(base_files)]
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    assert [run.wait() for run in [subprocess.Popen(line, env=offline) for _ in range(2)]] == [0, 0]
    assert [path for path in empty_cache.iterdir() if path.is_dir()] == [home]
    assert (
        "Nora Lind waved" in cli("resolve", "--network", "large", "--to", "text", stdin=TEXT).stdout
    )


@pytest.mark.filterwarnings("error::cocktail.CocktailWarning")
@pytest.mark.parametrize("model", ["general", "muc", "literary"])
def test_each_shipped_model_has_counts_for_it(large, model):
    result = Resolver.load(model, network="large").resolve(TEXT)
    assert [m.text for m in result.chains[0].mentions] == ["Nora Lind", "She", "her"]


def test_a_model_with_no_counts_for_it_says_so(large):
    with pytest.warns(CocktailWarning, match="counted with the small network"):
        resolver = Resolver.load(
            Path(__file__).parents[1] / "data/stored/model-1.toml", network="large"
        )
    assert resolver.resolve(TEXT).chains[0].mentions[1].link.heuristics == ("Nearest",)


@pytest.mark.parametrize(
    "text", ["a" * 5000, "I\n\n" * 700, "(x)" * 400, "他说 \ud800 \x00 🎉 " * 100], ids=len
)
def test_hard_input_fits_its_windows(large, text):
    assert Resolver.load(network="large").resolve(text).text == text


def test_in_parallel_in_spacy_and_in_learning(large, cli, call, save):
    import spacy

    texts = save(
        "texts.jsonl", "".join(json.dumps({"text": f"{TEXT} " * n}) + "\n" for n in (1, 2, 3))
    )
    alone = call(f"resolve {texts} --network large --to json").out
    assert cli("resolve", texts, "--network", "large", "--to", "json", "--jobs", 2).stdout == alone
    assert alone != call(f"resolve {texts} --to json").out
    nlp = spacy.blank("en")
    nlp.add_pipe("cocktail", config={"network": "large"})
    assert nlp(f"{TEXT} ")._.cocktail_chains == json.loads(alone.splitlines()[0])["chains"]
    call(f"train {save('own.jsonl', alone)} --model seeds --network large --no-check -o own.toml")
    assert "# Counted with: large\n" in call("heuristics --model own.toml").out
