import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cocktail
from cocktail import CocktailError, Resolver

DEMO = (Path(__file__).parents[2] / "examples" / "harbour.txt").read_text(encoding="utf-8")


def texts(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def links(result):
    return [m.link for chain in result.chains for m in chain.mentions if m.link]


def test_the_result_has_the_contracted_shape(capfd):
    found = json.loads(json.dumps(cocktail.resolve("Nora Lind left. She waved.").to_dict()))
    (chain,) = found["chains"]
    name, pronoun = chain["mentions"]
    assert found["resolved_text"] == "Nora Lind left. Nora Lind waved."
    assert (chain["id"], chain["name"], chain["type"]) == (1, "Nora Lind", "person")
    assert name == {"start": 0, "end": 9, "text": "Nora Lind", "kind": "name", "link": None}
    assert (pronoun["kind"], pronoun["link"]["antecedent"]) == ("personal", [0, 9])
    assert "H2Pron" in pronoun["link"]["heuristics"]
    assert 0.5 < pronoun["link"]["confidence"] <= 1
    assert capfd.readouterr() == ("", "")


def test_every_public_name_exists():
    assert all(getattr(cocktail, name).__name__ == name for name in cocktail.__all__)


@pytest.mark.parametrize("model", ["general", "muc", "literary"])
@pytest.mark.parametrize("method", ["partition", "ordered", "literal"])
def test_links_point_back_within_their_chain(model, method):
    result = Resolver.load(model, method=method).resolve(DEMO)
    assert links(result)
    for chain in result.chains:
        spans = [mention.span for mention in chain.mentions]
        assert chain.mentions[0].link is None
        for place, mention in enumerate(chain.mentions[1:], 1):
            assert mention.link.antecedent in spans[:place]


@pytest.mark.parametrize("text", ["", " \n\t", "...", "***", "🎉"])
def test_no_words_no_chains(resolver, text):
    result = resolver.resolve(text)
    assert (result.chains, result.resolved_text) == ([], text)


def test_only_literary_reports_single_mentions():
    text = "The old sailor met a girl."
    assert Resolver.load("general").resolve(text).chains == []
    assert ["a girl"] in texts(Resolver.load("literary").resolve(text))


def test_rules_only_leaves_the_context_out(resolver):
    def names(result):
        return {name for link in links(result) for name in link.heuristics}

    assert any(name.startswith("context") for name in names(resolver.resolve(DEMO)))
    bare = names(Resolver.load(rules_only=True).resolve(DEMO))
    assert bare and not any(name.startswith("context") for name in bare)


def test_min_confidence_trades_links_for_sureness(resolver):
    sure = links(Resolver.load(min_confidence=0.9).resolve(DEMO))
    assert 0 < len(sure) < len(links(resolver.resolve(DEMO)))
    assert min(link.confidence for link in sure) >= 0.9


def test_runners_up_and_explanations(resolver):
    result = resolver.resolve("Anna Berg met Carla Dunn at noon. She was late.")
    (link,) = links(result)
    assert {link.antecedent, link.runners_up[0].antecedent} == {(0, 9), (14, 24)}
    assert link.confidence >= link.runners_up[0].confidence
    assert "[She] was late" in result.explain()
    assert "runner-up" in result.explain()


def test_given_tokens_and_mentions(resolver):
    sentences = [["Nora", "Lind", "-LRB-", "44", "-RRB-", "left", "."], ["She", "waved", "."]]
    result = resolver.resolve_tokens(sentences, mentions=[(0, 2), (7, 8)])
    assert result.text == "Nora Lind ( 44 ) left . She waved ."
    assert [m.tokens for m in result.chains[0].mentions] == [(0, 2), (7, 8)]
    assert texts(
        resolver.resolve("Nora Lind left. She waved her hat.", mentions=[(0, 4), (16, 19)])
    ) == [["Nora", "She"]]


def test_turns(resolver):
    result = resolver.resolve_turns(
        [("Ann", "I booked the hall."), ("Bo", "Did you pay? I can help."), ("Ann", "I paid.")]
    )
    assert [(c.name, [m.text for m in c.mentions]) for c in result.chains] == [
        ("Ann", ["I", "you", "I"])
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.resolve("short", mentions=[(2, 9)]), "2-9 is empty or outside"),
        (lambda r: r.resolve_tokens([["a"]], speakers=[]), "0 for 1 sentences"),
        (lambda r: r.resolve("a" * 20_000_001), "over the limit of 20,000,000"),
        (lambda r: Resolver.load("generic"), "no such model"),
        (lambda r: Resolver.load(min_confidence=80), "from 0 to 1"),
    ],
)
def test_bad_arguments_are_named(resolver, call, message):
    with pytest.raises(CocktailError, match=message):
        call(resolver)


def test_threads_order_and_pickling_change_nothing(resolver):
    parts = DEMO.split("\n\n") * 3
    expected = [result.to_dict() for result in resolver.pipe(parts)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(resolver.resolve, parts[::-1]))[::-1]
    assert [pickle.loads(pickle.dumps(result)).to_dict() for result in results] == expected


@pytest.mark.parametrize(
    "text",
    [
        "word " * 3000,
        "a" * 200_000,
        "he she it they " * 500,
        "(" * 2000 + "he" + ")" * 2000,
        '"' * 2000,
        "Tom\x00 met\x1b[31m Ann\x07. He\u202e smiled \ud800.",
        "他说他很好。 Он сказал, что он устал. هو قال",
        "Ann and " * 1000,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_hard_input_keeps_its_offsets(resolver, text):
    result = resolver.resolve(text)
    assert result.text == text
    assert all(text[m.start : m.end] == m.text for chain in result.chains for m in chain.mentions)
