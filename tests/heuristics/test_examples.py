"""Each written rule's example shows that rule at work."""

from functools import cache

import pytest

from cocktail import Resolver
from cocktail.heuristics.model import load_model
from cocktail.heuristics.rule import Heuristic
from cocktail.settings import Settings
from tests.analysed import analysis_of, matches, spans_of
from tests.marked import chain_at, unmark

SEEDS = load_model("seeds")
RULES = {rule.name: rule for rule in SEEDS.heuristics}
# Listed by hand, so that a constraint which is removed is missed.
CONSTRAINTS = """NotCoargument NotFellowObject NotWithinItself NotWithinGroup NotWholeGroup NotAThing
NotInContrast NotTheQuestion NotAnyoneNamed NotAnotherBody NotOneOfAGroup NotALongerName
NotSpeakerAndListener NotListenerAndSpeaker NotSpeakerAsOther NotOtherAsSpeaker SpeakerFollows
NameFollows OneGender
OneSpeaker SpeakerNotOther NarratorNotNamed NarratorNotQuoted DifferentNames MainCharacters""".split()
OF_THE_PAPERS_SCHEME = {"H1Nom", "NameForNoun", "PredicateNominal", "RelativeAdjacent"}
# These mend a network's slips, and the bundled one makes none on their examples.
UNNEEDED = """Argument WholeName ClauseIt WithOffice WithPossessiveEnding NamesakeFirm context:NoneAlone
SecondLinkWhenBound context:UnlikelyThing""".split()
ANYTHING = Heuristic(name="Anything")
shipped = cache(load_model)


def with_effect(*effects):
    return [name for name, rule in RULES.items() if rule.effect in effects and not rule.context]


def pinned(names):
    unneeded = pytest.mark.xfail(reason="the network needs no help here", raises=AssertionError)
    return [pytest.param(name, marks=[unneeded] * (name in UNNEEDED)) for name in names]


def example(rule):
    """Its text, and its marked spans. "(12 times)" repeats what stands before it."""
    start, repeated, rest = rule.example.partition(" (12 times)")
    text, marked = unmark(
        (" ".join([start] * 12) + rest if repeated else start).replace("[", "[1 ")
    )
    return text, sorted(span for _, span in marked)


def model_for(rule):
    scheme = "muc" if rule.name in OF_THE_PAPERS_SCHEME else rule.schemes[0]
    return shipped({"ontonotes": "general", "muc": "muc", "litbank": "literary"}[scheme])


@cache
def resolver_for(scheme):
    return Resolver.load("muc" if scheme == "muc" else "general")


@pytest.mark.parametrize("name", with_effect("link", "bind"))
def test_a_heuristic_makes_the_link_of_its_example(name):
    text, (antecedent, anaphor) = example(RULES[name])
    result = resolver_for(model_for(RULES[name]).scheme).resolve(text)
    assert chain_at(result, antecedent) == chain_at(result, anaphor) is not None
    links = [m.link for c in result.chains for m in c.mentions if m.link and m.end >= anaphor[1]]
    assert any(name in link.heuristics for link in links)


def test_every_constraint_is_listed_here():
    assert sorted(CONSTRAINTS) == sorted(with_effect("forbid", "wait", "apart"))


@pytest.mark.parametrize("name", CONSTRAINTS)
def test_a_constraint_alone_keeps_its_example_apart(name):
    (rule,) = (rule for rule in shipped("general").heuristics if rule.name == name)
    text, marked = example(rule)
    analysis = analysis_of(text, SEEDS)
    names = (s for s, own in zip(spans_of(analysis), analysis.mentions.names, strict=True) if own)
    given = marked + [(a, b) for a, b in names if all(b <= c or d <= a for c, d in marked)]

    def joined(*constraints):
        rules = (*(RULES[n] for n in with_effect("assume")), ANYTHING, *constraints)
        settings = Settings(model=SEEDS.model_copy(update={"heuristics": rules}))
        chains = Resolver(settings).resolve(text, mentions=given).chains
        return any(set(marked) <= {m.span for m in chain.mentions} for chain in chains)

    assert joined() and not joined(rule)


@pytest.mark.parametrize("name", pinned(with_effect("lower", "expect", "threshold")))
def test_a_penalty_or_threshold_applies_to_its_example(name):
    text, marked = example(RULES[name])
    assert matches(analysis_of(text, shipped("muc")), RULES[name], *marked)


def outcome(model, text, marked, given):
    """All that is decided of the marked words."""
    analysis = analysis_of(text, model, given)
    m = analysis.mentions
    touching = [any(a < d and c < b for c, d in marked) for a, b in spans_of(analysis)]
    columns = (spans_of(analysis), m.kind, m.type, m.fits, m.likely, m.names)
    found = [
        row for row, wanted in zip(zip(*columns, strict=True), touching, strict=True) if wanted
    ]
    return found, Resolver(Settings(model=model, singletons=True)).resolve(
        text, mentions=given
    ).to_dict()


@pytest.mark.parametrize("name", pinned(with_effect("assume")))
def test_an_assumption_changes_its_example(name):
    (text, marked), model = example(RULES[name]), model_for(RULES[name])
    given = marked if RULES[name].test == "none-alone" else None
    on, off = (outcome(each, text, marked, given) for each in (model, model.without([name])))
    assert on != off


@pytest.mark.parametrize("model", ["general", "muc", "literary"])
def test_the_shipped_models_hold_the_written_rules(model):
    assert shipped(model).heuristics[: len(SEEDS.heuristics)] == SEEDS.heuristics
