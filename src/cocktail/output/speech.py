"""From the speakers that were found to the quotations of a result."""

from collections.abc import Mapping, Sequence

from cocktail.analysis.analyser import Analysis
from cocktail.english.kinds import PRO_FORM_KINDS
from cocktail.output.quotations import Quotation
from cocktail.resolution.speakers import Spoken


def lone_speakers(
    analysis: Analysis, spoken: Sequence[Spoken], reported: Sequence[Sequence[int]], wanted: bool
) -> set[int]:
    """Those who are named or described just once, as so many are in the news."""
    speakers = {each.speaker for each in spoken if each.speaker >= 0 and wanted}
    speakers -= {mention for chain in reported for mention in chain}
    pronoun = analysis.mentions.of_kind(*PRO_FORM_KINDS)
    return {speaker for speaker in speakers if not pronoun[speaker]}


def quotations(
    spoken: Sequence[Spoken], reported: Sequence[Sequence[int]], rules: Mapping[str, str]
) -> list[Quotation]:
    """Each speaker becomes the id of a reported chain. `rules` names the rule of each test."""
    ids = {mention: number for number, chain in enumerate(reported, 1) for mention in chain}
    return [
        Quotation(*span, ids[speaker], round(confidence, 3), rules.get(test, test))
        if speaker in ids
        else Quotation(*span, None, 0.0)
        for span, speaker, confidence, test in spoken
    ]
