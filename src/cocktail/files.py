"""Reading text, and writing files whole or not at all."""

import os
import re
import stat
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from pydantic import ValidationError

from cocktail.errors import CocktailError, CocktailWarning

LARGEST_FILE = 1 << 30  # bytes, for formats that are read at once
STANDARD_INPUT = Path("-")
Identity: TypeAlias = tuple[int, int]  # the same for every name of one file

_UNDECODED = re.compile("[\udc80-\udcff]")  # what the "surrogateescape" handler leaves


def decode(data: bytes | bytearray, name: object, encoding: str = "UTF-8") -> str:
    try:
        return checked(data.decode(encoding, "surrogateescape"), name, 1, encoding)
    except UnicodeError:
        raise wrong_encoding(name, encoding) from None


def checked(text: str, name: object, first_line: int, encoding: str) -> str:
    """Decoded text less its byte order mark, if every byte of it was text."""
    undecoded = None if text.isascii() else _UNDECODED.search(text)
    fault = undecoded.start() if undecoded else text.find("\0")
    if fault >= 0:
        line = first_line + text.count("\n", 0, fault)
        raise wrong_encoding(f"{name}:{line}", encoding)
    return text.removeprefix("\ufeff")


def wrong_encoding(place: object, encoding: str) -> CocktailError:
    return CocktailError(
        f"{place}: not {encoding} text (a binary file, or another encoding: save it as UTF-8, "
        "or name an input's encoding with --encoding)"
    )


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Whichever line ends it has. `str.splitlines` would also split within a token."""
    return enumerate(re.split(r"(?<!\r)\r*+\n|\r", text), 1)


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Turn the system's complaint about a file into ours."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CocktailError(f"{path}: {error.strerror or error}") from None


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise CocktailError("standard input: is closed; name a file")
    return sys.stdin.buffer


def standard_output() -> BinaryIO:
    if sys.stdout is None:
        raise CocktailError("standard output: is closed")
    return sys.stdout.buffer


def status_of(file: Path | BinaryIO) -> os.stat_result | None:
    """None for a pipe, a device, a folder or a file that is not there."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def identity(file: Path | BinaryIO) -> Identity | None:
    status = status_of(standard_input() if file == STANDARD_INPUT else file)
    return (status.st_dev, status.st_ino) if status else None


def read_whole(file: BinaryIO, name: object, encoding: str, limit: int = LARGEST_FILE) -> str:
    return decode(read_bytes(file, name, limit), name, encoding)


def read_bytes(file: BinaryIO, name: object, limit: int = LARGEST_FILE) -> bytearray:
    """A file that is too large is refused unread, and a pipe as soon as it passes the limit."""
    status = status_of(file)
    size, data = status.st_size if status else 0, bytearray()
    while size <= limit and (chunk := file.read(1 << 20)):
        data += chunk
        size = len(data)
    if size > limit:
        raise CocktailError(f"{name}: over the limit of {limit:,} bytes; split it")
    return data


def read_text(path: Path, encoding: str = "UTF-8") -> str:
    with naming(path), path.open("rb") as file:
        return read_whole(file, path, encoding)


def encode(text: str) -> bytes:
    # JSON input can hold half a surrogate pair; escaped again, it stays valid JSON.
    return text.encode(errors="backslashreplace")


def is_stream(path: Path) -> bool:
    """A pipe or a device, which must be written to and never replaced."""
    linked_device = path.parts[1:2] in [("dev",), ("proc",)] and path.is_symlink()
    return path.exists() and (linked_device or not path.is_file())


def write_whole(path: Path, text: str | Iterable[str]) -> None:
    chunks = map(encode, [text] if isinstance(text, str) else text)
    with naming(path):
        if is_stream(path):
            with path.open("wb") as file:
                return file.writelines(chunks)
        path = path.resolve()
        unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
        try:
            with unfinished.open("wb") as file:
                file.writelines(chunks)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


def refuse_overwriting(outputs: Iterable[Path | BinaryIO], inputs: Iterable[Path]) -> None:
    """Compares the files themselves, so that links, redirections and other spellings are caught."""
    existing = {found: file for file in outputs if (found := identity(file))}
    for path in inputs if existing else ():
        if (found := identity(path)) and found in existing:
            output = existing[found]
            name = output if isinstance(output, Path) else f"standard output ({path})"
            raise CocktailError(f"{name}: is an input, and is not overwritten")


def complaint(error: ValidationError) -> str:
    """The first fault that pydantic found, with its place, on one line."""
    fault = error.errors()[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])
    cause = re.sub(r"^Value error, | or instance of \w+$", "", fault["msg"])
    return f"{place.lstrip('.')}: {cause}" if place else cause


def warn(message: str) -> None:
    warnings.warn(message, CocktailWarning, stacklevel=3)
