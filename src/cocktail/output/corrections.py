"""The names that users give to chains."""

from cocktail.english.pronouns import PRONOUNS
from cocktail.output.naming import ChainName


def renamed(name: ChainName, new: str | None) -> ChainName:
    if new is None or new == name.text:
        return name
    return name._replace(text=new, words=(), proper=True, usable=new.lower() not in PRONOUNS)
