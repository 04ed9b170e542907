import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from cocktail.heuristics.model import load_model

TEXT = "Nora Lind  left.\n\nShe waved to her well-known friend."


def clusters(doc):
    return {name: [span.text for span in group] for name, group in doc.spans.items()}


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("cocktail")
    return pipeline


def test_found_by_entry_point_alone():
    script = "import spacy; spacy.blank('en').add_pipe('cocktail')"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_spans_and_extensions(nlp):
    doc = nlp(TEXT)
    assert clusters(doc) == {"coref_clusters_1": ["Nora Lind", "She", "her"]}
    assert doc._.cocktail_resolved_text.endswith(
        "Nora Lind waved to Nora Lind's well-known friend."
    )
    assert doc.spans["coref_clusters_1"][1]._.cocktail_link["antecedent"] == [0, 9]
    assert [doc[0]._.cocktail_chain_ids, doc[3]._.cocktail_chain_ids] == [[1], []]
    assert clusters(nlp("")) == {}


def test_it_keeps_the_pipelines_tokens_and_annotations(nlp):
    words = ["Nora Lind", "left", ".", "She", "waved", "."]
    doc = Doc(
        nlp.vocab,
        words,
        tags=list("abcdef"),
        heads=[1, 1, 1, 4, 4, 4],
        deps=["x"] * 6,
        ents=["B-X", *"OOOOO"],
    )
    doc.spans["own"], doc.spans["coref_clusters_9"] = [doc[1:2]], [doc[2:3]]
    before = doc.to_array(["ORTH", "TAG", "HEAD", "DEP", "ENT_TYPE", "SENT_START"]).tolist()
    doc = nlp(doc)
    assert doc.to_array(["ORTH", "TAG", "HEAD", "DEP", "ENT_TYPE", "SENT_START"]).tolist() == before
    assert clusters(doc) == {"own": ["left"], "coref_clusters_1": ["Nora Lind", "She"]}


def test_processes_and_docbin(nlp):
    docs = list(nlp.pipe([TEXT] * 4, n_process=2, batch_size=1))
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    for doc in DocBin().from_bytes(stored).get_docs(nlp.vocab):
        assert clusters(doc) == clusters(nlp(TEXT))
        assert doc._.cocktail_chains[0]["name"] == "Nora Lind"


def test_a_saved_pipeline_carries_its_model_and_hints(tmp_path):
    load_model("general").save(tmp_path / "own.toml")
    nlp = spacy.blank("en")
    hints = {"entities": [{"name": "Dr Lind", "aliases": ["Nora Lind"]}]}
    nlp.add_pipe("cocktail", config={"model": str(tmp_path / "own.toml"), "hints": hints})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "own.toml").unlink()
    assert "Dr Lind waved" in spacy.load(tmp_path / "pipeline")(TEXT)._.cocktail_resolved_text
