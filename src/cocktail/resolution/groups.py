"""The chains that a "they" gathers."""

from typing import NamedTuple

from cocktail.analysis.analyser import Analysis
from cocktail.english.kinds import PRO_FORM_KINDS

_MOST_MEMBERS = 3  # with more people about, it is anyone's guess which are meant


class Member(NamedTuple):
    mention: int  # its latest before the group's first
    chain: list[int]


def gather(analysis: Analysis, chains: list[list[int]]) -> dict[int, list[Member]]:
    """The members of each chain of pronouns that opens as a group, by its first mention."""
    if not analysis.groups:
        return {}
    m = analysis.mentions
    nominal = (~m.of_kind(*PRO_FORM_KINDS)).tolist()
    chain_of = {mention: chain for chain in chains for mention in chain}
    described = {chain[0] for chain in chains if any(nominal[mention] for mention in chain)}
    named = {chain[0] for chain in chains if any(m.names[mention] for mention in chain)}
    groups = {}
    for they, people in analysis.groups.items():
        members = {chain_of[person][0]: Member(person, chain_of[person]) for person in people}
        opens = chain_of[they][0] == they and they not in described
        if opens and 1 < len(members) <= _MOST_MEMBERS and named.issuperset(members):
            groups[they] = list(members.values())
    return groups
