"""Finding the records of a JSON file: one a line, in an array, or spread over many lines."""

import io
import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from cocktail.document import LONGEST_DOCUMENT
from cocktail.errors import CocktailError, or_fault
from cocktail.files import LARGEST_FILE, checked, status_of, wrong_encoding

LONGEST_LINE = 12 * LONGEST_DOCUMENT  # JSON may spend twelve characters on one
_SPREAD = re.compile(r"\[\s*+(?:[{\]]|$)|\{$")  # the first line of an array, or of indented JSON
_BETWEEN = re.compile(r"[\s,\[\]]*")
_SKIMMER = json.JSONDecoder(parse_int=len, parse_float=len)  # it only finds where a value ends


def is_spread(first_line: str) -> bool:
    return bool(_SPREAD.match(first_line.strip()))


def split(file: BinaryIO, name: str, encoding: str) -> Iterator[tuple[int, str] | CocktailError]:
    """Each record's line number and text, or the fault in its place."""
    lines, first = _lines(file, name, encoding), True
    for number, raw in lines:
        line = or_fault(checked, raw, name, number, encoding)
        if isinstance(line, CocktailError):
            yield line
            if number == 1 and "\0" in raw:
                return  # one complaint for a binary file, not one a line
        elif first and is_spread(line):
            text = checked(_joined(line, lines, name), name, number, encoding)
            yield from _values(text, name, number)
        elif line.strip():
            first = False
            yield number, line.strip()


def _lines(file: BinaryIO, name: str, encoding: str) -> Iterator[tuple[int, str]]:
    status = status_of(file)
    text = io.TextIOWrapper(file, encoding, "surrogateescape")
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise CocktailError(
                    f"{name}:{number}: a line over the limit of {LONGEST_LINE:,} characters"
                )
            # Files under /proc give no size.
            if status and 0 < status.st_size < file.tell():
                raise CocktailError(f"{name}:{number}: grew while it was read; is it the output?")
            if number == 1 and status and status.st_size > LARGEST_FILE and is_spread(line):
                raise _too_large(name)
            yield number, line
    except UnicodeError:
        raise wrong_encoding(name, encoding) from None
    finally:
        if not file.closed:
            text.detach()


def _joined(first: str, rest: Iterator[tuple[int, str]], name: str) -> str:
    parts, size = [first], len(first)
    for _, line in rest:
        parts.append(line)
        if (size := size + len(line)) > LARGEST_FILE:
            raise _too_large(name)
    return "".join(parts)


def _too_large(name: str) -> CocktailError:
    return CocktailError(
        f"{name}: over the limit of {LARGEST_FILE:,} bytes; put one record on each line"
    )


def _values(text: str, name: str, first_line: int) -> Iterator[tuple[int, str]]:
    position, line, open_arrays = 0, first_line, 0
    while between := _BETWEEN.match(text, position):
        open_arrays += between[0].count("[") - between[0].count("]")
        line, start = line + between[0].count("\n"), between.end()
        if start == len(text):
            break
        try:
            _, position = _SKIMMER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise CocktailError(
                f"{name}:{first_line + error.lineno - 1}: broken JSON at column {error.colno}: "
                f"{error.msg}; the rest of the file cannot be read"
            ) from None
        except RecursionError:
            raise CocktailError(f"{name}:{line}: JSON nested too deeply") from None
        yield line, text[start:position]
        line += text.count("\n", start, position)
    if open_arrays:
        raise CocktailError(f"{name}:{line}: broken JSON: the array's brackets do not pair up")
