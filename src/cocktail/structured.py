"""JSON and TOML, read strictly: no key is dropped, and no number is rounded."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cocktail.errors import CocktailError
from cocktail.files import read_text

DEEPEST = 100
_TOO_DEEP = f"nested too deeply (the limit is {DEEPEST} levels)"
_TOO_LONG = "with a whole number that is too long"
# tomllib takes quadratic time over a dotted key, so this is looked for before it is called.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST}}}"""
)


@dataclass(frozen=True)
class Numeral:
    """A number that a float would not give back as it was written, such as 1e999 or 1.50."""

    written: str

    def __str__(self) -> str:
        return self.written


def _number(written: str) -> float | Numeral:
    return number if repr(number := float(written)) == written else Numeral(written)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(content := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise CocktailError(f"with the key {key[:40]!r} twice in one object")
    return content


def _levels(content: Any) -> Iterator[list[Any]]:
    level = [content]
    for _ in range(DEEPEST + 1):
        yield level
        inner = (v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list))
        if not (level := [value for values in inner for value in values]):
            return
    raise CocktailError(_TOO_DEEP)


def load_json(text: str, place: str) -> Any:
    try:
        content = json.loads(text, parse_float=_number, object_pairs_hook=_object)
        if text.count("[") + text.count("{") > DEEPEST:
            list(_levels(content))
        return content
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " * ("\n" in text)
        raise CocktailError(
            f"{place}: broken JSON at {line}column {error.colno}: {error.msg}"
        ) from None
    except (RecursionError, ValueError) as error:
        raise CocktailError(f"{place}: JSON {_cause(error)}") from None


def _cause(error: RecursionError | ValueError) -> str:
    if isinstance(error, CocktailError):
        return str(error)
    return _TOO_DEEP if isinstance(error, RecursionError) else _TOO_LONG


def dump_json(content: Any) -> str:
    try:
        return json.dumps(content, ensure_ascii=False)
    except TypeError:  # it holds a Numeral
        if isinstance(content, Numeral):
            return content.written
        if isinstance(content, dict):
            pairs = (f"{dump_json(key)}: {dump_json(value)}" for key, value in content.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(content, list):
            return f"[{', '.join(map(dump_json, content))}]"
        raise


def read_settings(path: Path, what: str, *, toml: bool = True) -> Any:
    """The content of a TOML or JSON file. `what` it should be, such as "a model", is for errors."""
    text = read_text(path)
    if not toml:
        return load_json(text, f"{path}: not {what}")
    try:
        if _LONG_KEY.search(text):
            raise CocktailError(_TOO_DEEP)
        content = tomllib.loads(text)
        values = (value for level in _levels(content) for value in level)
        if any(isinstance(value, int) and value.bit_length() > 64 for value in values):
            raise CocktailError(_TOO_LONG)
        return content
    except tomllib.TOMLDecodeError as error:
        raise CocktailError(f"{path}: not {what} in TOML: {error}") from None
    except (RecursionError, ValueError) as error:
        raise CocktailError(f"{path}: not {what}: TOML {_cause(error)}") from None
