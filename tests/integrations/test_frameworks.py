"""Each adapter, in a pipeline of its own library, before that library's splitter."""

import pickle

import pytest
from langchain_core.documents import Document as LangChainDocument
from langchain_core.runnables import RunnableLambda
from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core import Document as LlamaDocument
from llama_index.core.ingestion import IngestionCache, IngestionPipeline
from llama_index.core.node_parser import TokenTextSplitter
from llama_index.core.schema import MetadataMode
from llama_index.core.storage.docstore import SimpleDocumentStore

from cocktail import CocktailError
from cocktail.integrations.langchain import CocktailTransformer
from cocktail.integrations.llamaindex import CocktailTransformation

TEXT = "Nora Lind was born in a small town.\n\nShe studied law for six years.\n\nShe later became a judge."
CHUNKS = TEXT.replace("She", "Nora Lind").split("\n\n")
HINTS = {"entities": [{"name": "Justice Lind", "aliases": ["Nora Lind"]}]}


def test_langchain_chunks_name_their_subject_and_keep_their_metadata():
    original = LangChainDocument(TEXT, id="a", metadata={"source": "lind.txt"})
    splitter = RecursiveCharacterTextSplitter(chunk_size=45, chunk_overlap=0)
    transform = RunnableLambda(CocktailTransformer().transform_documents)
    chunks = (transform | splitter.split_documents).invoke([original])
    assert [chunk.page_content for chunk in chunks] == CHUNKS
    assert chunks[2].metadata == {"source": "lind.txt", "cocktail_entities": ["Nora Lind"]}
    assert transform.invoke([original])[0].id == "a"
    assert (original.page_content, original.metadata) == (TEXT, {"source": "lind.txt"})


def test_options_reach_the_resolver_and_the_rewriting():
    transformer = CocktailTransformer(hints=HINTS, first_in="paragraph", entities_key=None)
    (document,) = transformer.transform_documents(
        [LangChainDocument("Nora Lind left.\n\nShe ran. She fell.")]
    )
    assert document.page_content == "Nora Lind left.\n\nJustice Lind ran. She fell."
    assert document.metadata == {}


@pytest.mark.parametrize("adapter", [CocktailTransformer, CocktailTransformation])
def test_a_bad_option_is_refused_at_once(adapter):
    with pytest.raises(CocktailError, match="first_in"):
        adapter(first_in="page")
    with pytest.raises(CocktailError, match="nominal"):
        adapter(nominal=True)


def pipeline(transformation, **options):
    splitter = TokenTextSplitter(
        chunk_size=14, chunk_overlap=0, separator="\n\n", tokenizer=str.split
    )
    return IngestionPipeline(transformations=[transformation, splitter], **options)


def test_llamaindex_chunks_name_their_subject_and_keep_their_metadata():
    original = LlamaDocument(text=TEXT, id_="a", metadata={"source": "lind.txt"})
    store = {"docstore": SimpleDocumentStore(), "docstore_strategy": "duplicates_only"}
    ingestion = pipeline(CocktailTransformation(), **store)
    nodes = ingestion.run(documents=[original])
    assert [node.get_content() for node in nodes] == CHUNKS
    assert nodes[2].metadata == {"source": "lind.txt", "cocktail_entities": ["Nora Lind"]}
    assert nodes[2].ref_doc_id == "a"
    for mode in (MetadataMode.EMBED, MetadataMode.LLM):
        assert nodes[2].get_metadata_str(mode) == "source: lind.txt"
    assert (original.text, original.metadata) == (TEXT, {"source": "lind.txt"})
    assert ingestion.run(documents=[original]) == []  # known again, so not done twice


def test_llamaindex_can_copy_it_and_caches_by_its_options():
    cache, hinted = IngestionCache(), CocktailTransformation(hints=HINTS)
    copies = pickle.loads(pickle.dumps(hinted)), CocktailTransformation.from_dict(hinted.to_dict())
    last = [
        pipeline(step, cache=cache).run(documents=[LlamaDocument(text=TEXT)])[-1].get_content()
        for step in (CocktailTransformation(), *copies)
    ]
    assert last == [CHUNKS[2], *["Justice Lind later became a judge."] * 2]
