"""What a link says of itself is true."""

import math
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cocktail import Resolver
from cocktail.heuristics.model import SHIPPED, load_model
from tests.marked import wordings

DEMO = (Path(__file__).parents[2] / "examples" / "harbour.txt").read_text(encoding="utf-8")
TEXTS = [case.text for case in wordings("wordings.txt")]
loaded = cache(Resolver.load)


def links(result):
    return [(chain, m) for chain in result.chains for m in chain.mentions if m.link]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(TEXTS), min_size=1, max_size=5).map(" ".join),
    st.sampled_from(
        [{}, {"rules_only": True}, {"method": "ordered"}, {"model": "seeds"}, {"model": "muc"}]
    ),
)
def test_the_base_and_the_weights_add_up_to_the_confidence(text, options):
    for chain, mention in links(loaded(**options).resolve(text)):
        link, earlier = (
            mention.link,
            [m.span for m in chain.mentions[: chain.mentions.index(mention)]],
        )
        assert link.antecedent == earlier[-1] and link.matched in earlier
        weights = {each.name: each.weight for each in link.evidence}
        odds = link.base + sum(weights.values())
        assert 1 / (1 + math.exp(-odds)) == pytest.approx(link.confidence, abs=1e-3)
        for ranked in ([abs(w) for w in weights.values()], [weights[n] for n in link.heuristics]):
            assert ranked == sorted(ranked, reverse=True)
        assert all(other.lost_to for other in link.runners_up if other.confidence > link.confidence)


@pytest.mark.parametrize("name", SHIPPED)
def test_no_rule_counts_against_the_link_that_it_proposes(name):
    model = load_model(name)
    proposing = {rule.name for rule in model.heuristics if rule.proposes}
    tables = [
        c
        for by_setting in model.evidence.values()
        for kinds in by_setting.values()
        for c in kinds.values()
    ]
    assert (
        min(w for counts in tables for rule, w in counts.weights.items() if rule in proposing) >= 0
    )


def test_a_name_matches_a_name_though_a_pronoun_is_nearer():
    result = loaded(rules_only=True).resolve("Ada Quill sat down. She was tired. Ada Quill slept.")
    link = result.chains[0].mentions[2].link
    assert (link.matched, link.antecedent) == ((0, 9), (20, 23))
    assert 'matches "Ada Quill" at 0' in result.explain().split("[Ada Quill] slept")[1]


def test_a_mention_that_a_later_one_brings_in_says_so(save):
    rules = 'version = 1\n[[heuristics]]\nname = "{}"\nanaphor = "personal"\neffect = "bind"\nwhen = ["antecedent.{}"]\n'
    model = save(
        "own.toml",
        rules.format("Named", "name")
        + rules.format("Described", "noun").removeprefix("version = 1"),
    )
    spans = [(0, 7), (16, 25), (33, 36)]
    (chain,) = (
        Resolver.load(model)
        .resolve("A pilot landed. Ada Quill waved. She smiled.", mentions=spans)
        .chains
    )
    link = chain.mentions[1].link
    assert (link.heuristics, link.matched, link.via) == (("bridge",), spans[0], spans[2])
    assert link.confidence == pytest.approx(0.9 * 0.9)


def test_a_runner_up_that_scores_higher_says_what_it_lost_to(save):
    model = """version = 1
    [[heuristics]]
    name = "Object"
    effect = "bind"
    when = ["anaphor.personal", "antecedent.object"]
    [[heuristics]]
    name = "Subject"
    when = ["anaphor.personal", "antecedent.subject"]
    [evidence.predicted.personal.weights]
    Object = 0.5
    Subject = 2.0
    """
    result = Resolver.load(save("own.toml", model)).resolve(
        "Anna Berg met Carla Dunn. She was late."
    )
    ((_, she),) = links(result)
    assert (she.link.heuristics, she.link.runners_up[0].lost_to) == (("Object",), "DifferentNames")
    assert "It scores higher, but lost to: Names with different" in result.explain()


def test_the_listing_and_the_explanation_show_one_certainty(call, save):
    path = save("demo.txt", DEMO)
    assert (
        max(
            line.count(",")
            for line in call(f"resolve {path}").out.splitlines()
            if "context" in line
        )
        == 2
    )
    explained = call(f"resolve {path} --explain").out
    assert "probability" not in explained and "\n      against " in explained


def test_a_rule_is_turned_off_from_the_command_line(call, tmp_path):
    call("heuristics --without WeatherIt --without OneGender -o own.toml")
    assert "# Disabled: OneGender, WeatherIt" in call("heuristics --model own.toml").out
    assert "did you mean 'OneGender'" in call("heuristics --without OneGendr", status=1).err
    assert "weather-it" not in load_model(tmp_path / "own.toml").assumptions
