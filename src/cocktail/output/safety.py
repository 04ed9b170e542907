"""Keeping users' text from acting on a terminal or in a spreadsheet."""

import re

# Control characters but tab and line ends, and the marks that turn the direction of writing.
_ACTIVE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
_FORMULA = tuple("=+-@＝＋－＠")


def visible(text: str) -> str:
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts as a formula does, so that gets an apostrophe."""
    active = text.lstrip().startswith(_FORMULA) or text.startswith(("\t", "\r"))
    return "'" * active + visible(text)
