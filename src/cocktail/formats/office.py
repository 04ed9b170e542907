"""DOCX and PDF, whose libraries are an extra."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import PurePath

from cocktail.document import Document
from cocktail.errors import CocktailError
from cocktail.formats.prose import joined

LIBRARIES = {"docx": "docx", "pdf": "pypdf"}


def is_readable(form: str | None) -> bool:
    return form not in LIBRARIES or bool(find_spec(LIBRARIES[form]))


def read(data: bytes, name: str, form: str) -> Document:
    if not is_readable(form):
        raise CocktailError(
            f"{name}: {form.upper()} needs: pip install 'cocktail-coref[documents]'"
        )
    reader = import_module(f"cocktail.formats.{form}")
    try:
        text, layout = joined(reader.blocks(data, name))
    except (CocktailError, MemoryError):
        raise
    except Exception as error:  # a damaged file can make these libraries raise anything
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise CocktailError(f"{name}: broken, or not a {form.upper()} file ({cause})") from None
    return Document(PurePath(name).stem, text, source=name, named=False, layout=layout)
