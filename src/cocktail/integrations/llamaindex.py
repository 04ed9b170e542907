"""A LlamaIndex transformation, to go before the node parser."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from cocktail.integrations.rewriting import Rewriter

try:
    from llama_index.core.schema import BaseNode, MetadataMode, TransformComponent
except ImportError:
    raise ImportError("this needs LlamaIndex: pip install 'cocktail-coref[llamaindex]'") from None

__all__ = ["CocktailTransformation"]


class CocktailTransformation(TransformComponent):
    """Puts names in place of pronouns, so that each chunk says whom it is about.

    It takes the arguments of `Resolver.load` and of `Result.rewrite`, and `entities_key`: where in
    the metadata to list the document's names, or None for nowhere.
    """

    rewriter: Rewriter

    def __init__(self, model: str | PathLike[str] = "general", **options: Any) -> None:
        # LlamaIndex restores a component by passing its fields back in.
        fields = options if "rewriter" in options else {"rewriter": Rewriter.load(model, **options)}
        super().__init__(**fields)

    @classmethod
    def class_name(cls) -> str:
        return "CocktailTransformation"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        """Rewritten copies. A pipeline knows a document again by the hash of the original."""
        return [
            self._transform(node) if node.get_content(MetadataMode.NONE) else node for node in nodes
        ]

    def _transform(self, node: BaseNode) -> BaseNode:
        text, added = self.rewriter(node.get_content(MetadataMode.NONE))
        copy = node.model_copy(deep=True)
        copy.set_content(text)
        copy.metadata |= added
        # Splitters count the metadata that models see against the size of every chunk.
        for hidden in (copy.excluded_embed_metadata_keys, copy.excluded_llm_metadata_keys):
            hidden += [key for key in added if key not in hidden]
        return copy
