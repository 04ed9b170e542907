"""Chats as language models' interfaces have them: messages, each with a role and its content."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

from cocktail.errors import CocktailError

Message: TypeAlias = Mapping[str, Any]
_BETWEEN = "\n\n"


def is_chat(record: Mapping[str, Any]) -> bool:
    """Whether a record has `messages` in place of `text`, or is the result of one that had."""
    ours = "resolved_messages" in record and "cocktail_version" in record
    return "messages" in record and (record.get("text") is None or ours)


def joined(messages: object, place: str) -> tuple[str, tuple[tuple[int, str], ...]]:
    """The chat as one text, and where each role takes over."""
    if not isinstance(messages, list | tuple):
        raise CocktailError(f"{place}: should be a list")
    said = [
        (text, role)
        for number, message in enumerate(messages)
        for role, text in _said(message, f"{place}[{number}]")
    ]
    starts = accumulate((len(text) + len(_BETWEEN) for text, _ in said), initial=0)
    turns = tuple(zip(starts, (role for _, role in said), strict=False))
    return _BETWEEN.join(text for text, _ in said), turns


def _said(message: object, place: str) -> Iterator[tuple[str, str]]:
    if not (isinstance(message, Mapping) and isinstance(role := message.get("role"), str)):
        raise CocktailError(f'{place}: should be an object with "role" and "content"')
    content = message.get("content")
    if content is None and len(message.keys() - {"content"}) > 1:
        return  # such as the call of a tool
    if not isinstance(content, str | list):
        raise CocktailError(f"{place}.content: should be a string, or a list of parts")
    for part in content if isinstance(content, list) else [content]:
        if (text := text_of(part)) is not None:
            yield role.strip().lower(), text


def text_of(part: object) -> str | None:
    """A part is a string, an object with a "text", or something else such as an image."""
    text = part.get("text") if isinstance(part, Mapping) else part
    return text if isinstance(text, str) else None


def changed(messages: Sequence[Message], changes: Iterable[tuple[int, int, str]]) -> list[Message]:
    """The same list, with changes that count the characters of the joined text, in order."""
    waiting, offset = list(changes)[::-1], 0

    def rewritten(part: Any) -> Any:
        nonlocal offset
        if (text := text_of(part)) is None:
            return part
        pieces: list[str] = []
        position = 0
        while waiting and waiting[-1][0] < offset + len(text):
            start, end, new = waiting.pop()
            pieces += text[position : start - offset], new
            position = end - offset
        offset += len(text) + len(_BETWEEN)
        text = "".join([*pieces, text[position:]])
        return text if isinstance(part, str) else {**part, "text": text}

    def whole(content: Any) -> Any:
        return list(map(rewritten, content)) if isinstance(content, list) else rewritten(content)

    return [{k: whole(v) if k == "content" else v for k, v in m.items()} for m in messages]
