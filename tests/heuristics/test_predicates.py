"""Each predicate alone, on mentions that are marked by hand."""

import pytest

from cocktail.heuristics.model import load_model
from cocktail.heuristics.predicates import CHAIN_STATES
from cocktail.heuristics.relations import PAIR_TESTS
from cocktail.heuristics.rule import Heuristic
from cocktail.heuristics.traits import TRAITS
from cocktail.resolution.referents import STATE, Separator
from tests.analysed import analysis_of, matches, spans_of
from tests.marked import unmark

SEEDS = load_model("seeds")
FAR = "[0 Rain] fell. " * 48

# The anaphor is marked 2. The predicate holds of the antecedent marked 1, and not of the one marked 3.
PAIRS = {
    "same_sentence": "[3 Ben] left. [1 Ada] said that [2 she] knew.",
    "previous_sentence": "[1 Ben] left. [3 Ada] said that [2 he] knew.",
    "nearby": "[3 Ben] left. Rain fell. Wind blew. [1 Ada] came. [2 She] sat down.",
    "same_paragraph": "[3 Ben] left.\n\n[1 Ada] came. [2 She] sat down.",
    "adjacent": "[3 Ben] met [1 Ada]. [2 She] smiled.",
    "close": "[3 Ben] met [1 Ada] by [0 a lake], [0 a mill], [0 a barn], [0 a well] and [0 a wall]. [2 She] smiled.",
    "distant": f"[1 Ada] came. {FAR}[3 Ben] came. [2 Ada] left.",
    "inside": "[3 Ada] met [1 the owner of [2 the shop]].",
    "agrees": "[1 Mary] met [3 John]. [2 She] smiled.",
    "may_agree": "[1 John] met [3 the girls]. [2 She] smiled.",
    "first_to_agree": "[3 Mary] met [1 Susan]. [2 She] smiled.",
    "no_rival": "[1 Mary] met [3 Mr. Ash]. [2 She] smiled at her son.",
    "plural_rival": "[1 The bank] hired [3 ten clerks]. [2 They] start in May.",
    "same_number": "[1 The boy] met [3 the girls]. [2 He] smiled.",
    "same_type": "[1 The boy] lost [3 a hat]. [2 A girl] smiled.",
    "same_head": "[1 A red boat] passed [3 a red car]. [2 The boat] sank.",
    "same_words": "[1 A red boat] passed [3 a blue boat]. [2 The red boat] sank.",
    "same_name": "[1 Dr. Ada Quill] met [3 Ben Quill]. [2 Ada Quill] left.",
    "name_begins": "[1 Oakhollow Mills] bought [3 Tarn Mills]. [2 Oakhollow] grew.",
    "same_character": "[1 Ada Quill] met [3 Ben Cole]. [2 Ms. Quill] left.",
    "shared_word": "[1 The harbour wall] hid [3 a boat]. [2 The harbour master] left.",
    "shared_modifier": "[1 The red wall] hid [3 a boat]. [2 The red boat] left.",
    "adds_nothing": "[1 An old red boat] passed [3 a boat]. [2 The red boat] sank.",
    "drops_nothing": "[3 An old red boat] passed [1 a boat]. [2 The red boat] sank.",
    "name_within": "[1 Tarn Bridge] is near [3 Leeds]. [2 The bridge] is shut.",
    "acronym": "[1 The River Rescue Service] called [3 the Coast Guard]. [2 The RRS] left.",
    "broader_term": "[1 A spaniel] chased [3 a ball]. [2 The dog] barked.",
    "narrower_term": "[1 A dog] chased [3 a ball]. [2 The spaniel] barked.",
    "described_so": "[1 Ada Quill] is [0 a judge], and [3 Ben Cole] is not. [2 The judge] rose.",
    "category": "[1 Tarn Mills Ltd.] hired [3 Ada Quill]. [2 The company] grew.",
    "same_role": "[1 The boy] met [3 a girl]. [2 He] smiled.",
    "same_verb": "[1 The boy] painted and [3 the girl] sang. [2 He] painted again.",
    "same_governor": "[3 The boy] said that [1 the girl] had found [2 it].",
    "conjoined_governor": "[3 The oven] is hot. Peel [1 the pears] and halve [2 them].",
    "same_opening": "[1 Her hat] hid [3 his face]. [2 Her scarf] fell.",
    "clause_subject": "[3 The boy] said that [1 the girl] had lost [2 her] hat.",
    "outer_subject": "[1 The boy] said that [3 the girl] had seen [2 him].",
    "coargument": "[3 The boy] said that [1 the girl] had seen [2 him].",
    "apposition": "[3 Ben] met [1 Ada Quill], [2 the treasurer].",
    "predication": "[3 Ben] said that [1 Ada] is [2 the treasurer].",
    "introduction": "[3 Ben] came in. [1 My] name is [2 Ada Quill].",
    "relative_clause": "[3 Ben] met [1 the kids] [2 who] came late.",
    "anticipated": "[3 Ben] left. When [1 she] woke, [2 Ada] rang the bell.",
    "same_voice": '[3 Ben] said, "[1 Ada] lost [2 her] hat."',
    "unanswered": "User: Who was [3 Ada]?\nBot: A pilot.\nUser: Who was [1 Eve]? Did [2 she] fly?",
    "own_speaker": '[3 Ada] sat down. [1 Ben] said, "[2 It] is late."',
    "own_words": '[3 Rain] fell. "[1 The ferry] is late," said [2 Ben].',
    "same_party": '[3 Ada] sat down. [1 Ben] said, "[2 I] am late."',
    "same_definition": '[1 Acme Ltd.] (the "Seller") thanks [3 Jon Ames]. [2 The Seller] agrees.',
    "contains_term": '[3 Tarn Ltd.] ("Buyer") issues [1 Buyer Common Stock]. [2 Buyer] agrees.',
    "picked_out": "[3 Ruth Ansel] and [1 Peter Glock] applied. [2 The latter] was hired.",
    "contrasting": "Drain [1 the upper tank] and [3 the old tank]. Open [2 the lower tank].",
    "first_conjunct": "[3 Tom] met [1 Hugh Reed] and [2 his] wife.",
}

# The predicate holds of the mention marked 1, and not of the one marked 3.
MENTIONS = {
    "personal": "[1 She] lost [3 her] hat.",
    "possessive": "[3 She] lost [1 her] hat.",
    "reflexive": "[3 She] hurt [1 herself].",
    "demonstrative": "[1 That] hurt [3 that boy].",
    "relative": "We met [3 the kids] [1 who] came.",
    "definite": "[1 The boy] lost [3 a hat].",
    "indefinite": "[3 The boy] lost [1 a hat].",
    "bare": "[3 The boy] likes [1 hats].",
    "name": "[1 Ada Quill] lost [3 a hat].",
    "subject": "[1 The boy] lost [3 a hat].",
    "object": "[3 The boy] lost [1 a hat].",
    "oblique": "[3 The boy] sat on [1 a wall].",
    "possessor": "[3 She] lost [1 her] hat.",
    "modifier": "[3 She] took the [1 Leeds] train.",
    "person_type": "[1 The boy] lost [3 a hat].",
    "place_type": "[3 The boy] lives in [1 Leeds].",
    "first_person": "[1 I] saw [3 you].",
    "second_person": "[3 I] saw [1 you].",
    "third_person": "[3 I] saw [1 him].",
    "pronoun": "[1 She] lost [3 a hat].",
    "noun": "[3 Ada] lost [1 a hat].",
    "verb": "[3 Prices] [1 rose] sharply.",
    "he_or_she": "[1 She] lost [3 it].",
    "it": "[3 They] lost [1 it].",
    "they": "[1 They] lost [3 it].",
    "takes_they": "[3 Tom Ash] left. [1 Kit Sayle] is nonbinary.",
    "plural": "[1 The boys] lost [3 a hat].",
    "coordination": "[1 Ada and Ben] lost [3 the hats].",
    "conjunct": "[1 Ada] and Ben lost [3 the hats].",
    "gendered": "[1 The girl] met [3 the nurse].",
    "titled": "[1 Dr. Quill] met [3 Ben Cole].",
    "main_character": "[0 Ada Quill] wrote. " * 11 + "[1 Ada Quill] met [3 Ben Cole].",
    "collective": "[1 The team] met [3 the coach].",
    "appositive": "[3 Ada Quill], [1 the treasurer], resigned.",
    "predicate": "[3 Ada] is [1 the treasurer].",
    "in_main_clause": "[1 Ben] said that [3 Ada] had left.",
    "fronted": "When [1 she] woke, [3 Ada] rang the bell.",
    "nested": "[3 The owner] of [1 the shop] left.",
    "modified": "[1 The old boat] hit [3 a rock].",
    "long": "[1 The old boat that we had bought from the harbour master] hit [3 a rock].",
    "one_word": "[1 Ada] lost [3 a hat].",
    "possessed": "[1 Her hat] hit [3 the wall].",
    "pointing": "[1 This hat] hit [3 the wall].",
    "quantified": "[1 Each guest] paid [3 the bill].",
    "quoted": '[3 Ben] said, "[1 Ada] has left."',
    "speaks": "[1 Ben] said that [3 Ada] had left.",
    "speaker_follows": '[3 I] sat down. "[1 I] agree," said [0 Ada].',
    "has_name": "[1 Her cousin, Edith Maybury], kept [3 the shop].",
    "full_name": "[1 Ada Quill] met [3 Mr. Cole].",
    "company": "[1 Tarn Mills Ltd.] left [3 Leeds].",
    "capitalised": "Pay [1 the Landlord] [3 the rent].",
    "gathers": "[0 Ada] met [0 Tom] at noon. [1 They] had lunch with [0 friends], who said that [3 they] were late.",
    "either_gender": "[3 She] may leave if [1 he] or she pays.",
    "asked_about": "[1 Which shops] sell [3 lamps]?",
    "by_age": "[1 The 34-year-old] met [3 the old man].",
    "repeated": "[1 A valve] hit [0 a valve] and [0 a valve] on [3 the pump].",
    "head_used_before": "[3 A boat] hit [1 a boat].",
    "head_used_later": "[1 A boat] hit [3 a boat].",
    "pronoun_follows": "[1 Mary] lost [3 the hats], and [0 she] wept.",
    "isolated": "[3 Mary] lost [1 the hats], and [0 she] wept.",
    "opens_text": "[1 Ada] came. Rain fell. [3 Ben] left.",
    "opens_sentence": "[1 Ada] met [3 Ben].",
}


def analysed(marked):
    text, mentions = unmark(marked)
    return analysis_of(text, SEEDS, [span for _, span in mentions]), dict(mentions)


@pytest.mark.parametrize("name", PAIR_TESTS)
def test_a_predicate_of_a_pair(name):
    analysis, span = analysed(PAIRS[name])
    rule = Heuristic(name="Alone", when=(name,))
    assert [matches(analysis, rule, span[n], span[2]) for n in (1, 3)] == [True, False]


@pytest.mark.parametrize("name", MENTIONS)
def test_a_predicate_of_a_mention(name):
    analysis, span = analysed(MENTIONS[name])
    holds = dict(zip(spans_of(analysis), TRAITS[name].test(analysis).tolist(), strict=True))
    assert [holds[span[1]], holds[span[3]]] == [True, False]


def test_a_chains_state_grows_with_it():
    analysis, _ = analysed(
        "[1 Ada], [1 the pilot], said [1 she] had lost [1 her] map and [1 her] pen."
    )
    referents, seen = Separator(analysis, {}).each_alone(), []
    for mention in range(5):
        referents.join(0, mention)
        seen.append({name[6:] for name in CHAIN_STATES if referents.of[0].state & STATE[name]})
    assert [seen[0], seen[1] - seen[0], seen[2] - seen[1], seen[4] - seen[3]] == [
        {"named"},
        {"nominal", "several"},
        {"pronominal", "gendered"},
        {"long"},
    ]
