"""A LangChain document transformer, to go before the text splitter."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from cocktail.integrations.rewriting import Rewriter

try:
    from langchain_core.documents import BaseDocumentTransformer, Document
except ImportError:
    raise ImportError("this needs LangChain: pip install 'cocktail-coref[langchain]'") from None

__all__ = ["CocktailTransformer"]


class CocktailTransformer(BaseDocumentTransformer):
    """Puts names in place of pronouns, so that each chunk says whom it is about.

    It takes the arguments of `Resolver.load` and of `Result.rewrite`, and `entities_key`: where in
    the metadata to list the document's names, or None for nowhere.
    """

    def __init__(self, model: str | PathLike[str] = "general", **options: Any) -> None:
        self._rewriter = Rewriter.load(model, **options)

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """Rewritten copies, each with its id and metadata."""
        return [self._transform(document) for document in documents]

    def _transform(self, document: Document) -> Document:
        text, added = self._rewriter(document.page_content)
        changes = {"page_content": text, "metadata": document.metadata | added}
        return document.model_copy(update=changes)
