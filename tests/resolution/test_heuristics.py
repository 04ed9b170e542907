import numpy as np
import pytest

from cocktail import Resolver
from cocktail.heuristics.context import none_left_alone
from cocktail.heuristics.model import load_model
from tests.marked import expect

# The paper's Table 3.
TABLE_3 = {
    "H2Pron": "[1 Mr. Adams], 69 years old, is the retired chairman of Canadian-based Emco Ltd., a maker of "
    "plumbing and petroleum equipment; [1 he] has served on the Woolworth board since 1981.",
    "H3Pron": '"We have got to stop pointing our fingers at [1 these kids] who have no future," he said, '
    '"and reach our hands out to [1 them]."',
    "H2Nom": "The chairman and the chief executive officers of Woolworth Corp. have temporarily "
    "relinquished their posts while the retailer conducts its investigation into [1 alleged accounting "
    "irregularities]. Woolworth's board named John W. Adams, an outsider, to serve as interim chairman "
    "and executive officers, while a special committee, appointed by the board last week and led by "
    "Mr. Adams, investigates [1 the irregularities].",
}


def test_table_3_from_raw_text(resolver):
    marked = (
        TABLE_3["H2Nom"]
        .replace("Woolworth Corp.", "[2 Woolworth Corp.]")
        .replace("Woolworth's", "[2 Woolworth's]")
    )
    case = expect(
        marked.replace("John W. Adams", "[3 John W. Adams]").replace("Mr. Adams", "[3 Mr. Adams]")
    )
    assert case.faults(resolver.resolve(case.text)) == []


def fired(result, span):
    return next(m.link.heuristics for c in result.chains for m in c.mentions if m.span == span)


@pytest.mark.parametrize("model", ["general", "muc"])
@pytest.mark.parametrize("name", TABLE_3)
def test_table_3(model, name):
    case = expect(TABLE_3[name])
    result = Resolver.load(model).resolve(case.text)
    assert case.faults(result) == []
    assert name in fired(result, case.same[0][1])


def test_a_heuristic_steps_to_the_nearest_member_of_the_chain(resolver):
    (chain,) = resolver.resolve("Mr. Adams sat down. He was tired. He slept.").chains
    _, second, third = chain.mentions
    assert "H2Pron" in third.link.heuristics
    assert third.link.antecedent == second.span


@pytest.mark.parametrize(
    "marked",
    [
        "[1 Ada Quill], [1 the treasurer], resigned.",
        "[1 Ada Quill] is [1 the treasurer].",
        "We met [1 the kids] [1 who] came late.",
    ],
)
def test_the_muc_model_follows_the_papers_conventions(resolver, marked):
    case = expect(marked)
    assert case.faults(Resolver.load("muc").resolve(case.text)) == []
    assert resolver.resolve(case.text).chains == []


@pytest.mark.parametrize("rules_only", [False, True])
@pytest.mark.parametrize(
    "marked",
    [
        "[1 Ada Quill] thanked [2 her].",
        "[1 Tom Ash] said that [2 Ben Cole] had hurt [2 himself].",
        "[1 Sasha Brook] sat down. [1 She] was tired. Then [2 he] came in.",
        "[1 The nurse] said that [1 he] was busy.",
        "[1 The mechanic] said that [1 she] was busy.",
        '[1 Ada Quill] said, "[1 I] agree."',
        "[1 Mr. Dunn] and [2 Mrs. Dunn] came. [1 Mr. Dunn] left.",
    ],
)
def test_constraints_hold_with_and_without_the_network(rules_only, marked):
    case = expect(marked)
    assert case.faults(Resolver.load(rules_only=rules_only).resolve(case.text)) == []


@pytest.mark.parametrize("model", ["seeds", "general", "muc", "literary"])
def test_every_rule_has_words_and_an_example(model):
    rules = [h for h in load_model(model).heuristics if h.effect != "weigh" and not h.context]
    assert rules and all(rule.in_words and rule.example for rule in rules)


@pytest.mark.parametrize(
    "marked",
    [
        '"[1 I] am late," [1 I] said to [2 Nora]. "[2 You] go on."',
        "[1 My] name is [1 Ada Quill]. [1 I] run the mill.",
        "[1 The bank] hired [2 ten clerks]. [2 They] will start in May.",
        "[1 The patient] was given [2 aspirin]. [2 It] was stopped after a week.",
        "[1 Sir Hugh Lane] bowed to [2 Hugh Carr]. [2 Hugh Carr] left. [1 Sir Hugh] stayed.",
    ],
)
def test_who_is_who(resolver, marked):
    case = expect(marked)
    assert case.faults(resolver.resolve(case.text)) == []


def test_speakers_given_for_a_story_belong_to_its_quotations(resolver):
    lines = ["I opened the door .", "“ I have lost my keys again , ” Tom told me .", "I laughed ."]
    result = resolver.resolve_tokens([line.split() for line in lines], speakers=[None, "Tom", None])
    assert [[mention.text for mention in chain.mentions] for chain in result.chains] == [
        ["I", "me", "I"],
        ["I", "my", "Tom"],
    ]


def test_lookahead_favours_the_link_that_leaves_nobody_alone():
    candidates = np.array([[-1, -1], [0, -1], [1, 0]])
    lone = none_left_alone(candidates[:2], np.array([[0, 0], [0.4, 0]]), 0.1)
    wanted_later = none_left_alone(candidates, np.array([[0, 0], [0.4, 0], [0.99, 0]]), 0.1)
    assert lone[1, 0] > wanted_later[1, 0] > 0.4
    assert (wanted_later.sum(1) <= 1).all() and not wanted_later[0].any()
