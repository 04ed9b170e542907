"""Reading text, and writing files whole or not at all."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from cocktail.errors import CocktailError, CocktailWarning

LARGEST_FILE = 1 << 30  # bytes, for formats that are read at once


def decode(data: bytes, name: object, first_line: int = 1) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise CocktailError(
            f"{name}:{line}: not UTF-8 text (a binary file, or another encoding: save it as UTF-8)"
        ) from None
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise CocktailError(f"{name}:{line}: a NUL byte: this is a binary file, not UTF-8 text")
    return text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Whichever line ends it has. `str.splitlines` would also split within a token."""
    return enumerate(re.split(r"\r*\n|\r", text), 1)


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Turn the system's complaint about a file into ours."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CocktailError(f"{path}: {error.strerror or error}") from None


def read_text(path: Path) -> str:
    with naming(path):
        if path.stat().st_size > LARGEST_FILE:
            raise CocktailError(f"{path}: over the limit of {LARGEST_FILE:,} bytes; split it")
        return decode(path.read_bytes(), path)


def encode(text: str) -> bytes:
    # JSON input can hold half a surrogate pair; escaped again, it stays valid JSON.
    return text.encode(errors="backslashreplace")


def write_whole(path: Path, text: str | Iterable[str]) -> None:
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    with naming(path):
        try:
            with unfinished.open("wb") as file:
                file.writelines(map(encode, [text] if isinstance(text, str) else text))
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Compares the files themselves, so that links and other spellings are caught."""
    existing = {_identity(path): path for path in outputs if path.is_file()}
    for path in inputs if existing else ():
        if path.is_file() and _identity(path) in existing:
            raise CocktailError(f"{existing[_identity(path)]}: is an input, and is not overwritten")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def complaint(error: ValidationError) -> str:
    """The first fault that pydantic found, with its place, on one line."""
    fault = error.errors()[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    return f"{place.lstrip('.')}: {cause}" if place else cause


def warn(message: str) -> None:
    warnings.warn(message, CocktailWarning, stacklevel=3)
