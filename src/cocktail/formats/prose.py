"""A text put together from the blocks of a document that has a structure of its own."""

from collections.abc import Iterable, Sequence

from cocktail.document import Block, BlockKind, Layout, Span
from cocktail.formats import inline
from cocktail.formats.layout import blanked, divided

BETWEEN_BLOCKS = "\n\n"


def joined(parts: Iterable[tuple[BlockKind, str]]) -> tuple[str, Layout]:
    texts, blocks, size = [], [], 0
    for kind, text in parts:
        if text := text.strip():
            texts.append(text)
            blocks.append(Block(kind, size, size + len(text)))
            size += len(text) + len(BETWEEN_BLOCKS)
    whole = BETWEEN_BLOCKS.join(texts) + "\n" * bool(texts)
    return whole, laid_out(whole, blocks)


def laid_out(
    text: str, blocks: list[Block], code: Sequence[Span] = (), seams: Sequence[int] = ()
) -> Layout:
    """With what only the words show: a transcript's speakers, URLs and emoji."""
    blocks, labels = divided(text, blocks, spaced=False)
    verbatim = sorted([*code, *inline.find_urls(blanked(text, code))])
    markup = [(label.name[1], label.end) for label in labels]
    markup += inline.find_decoration(blanked(text, verbatim))
    names = tuple(label.name for label in labels)
    return Layout(tuple(blocks), tuple(markup), tuple(verbatim), names, tuple(seams))
