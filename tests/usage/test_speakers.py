import pytest

from cocktail import Resolver


def speakers(result):
    names = {chain.id: chain.name for chain in result.chains}
    return [names.get(quotation.speaker) for quotation in result.quotations]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Tom Ash sat. Here Anne spoke--"The navy, I think, has a claim."', ["Anne"]),
        (
            'Anne Roe sang.\n\n"Well done!" cried Charles Hayter. "Sing again."',
            ["Charles Hayter"] * 2,
        ),
        ("“Prices will rise,” said Maria Ortiz, an economist.", ["Maria Ortiz"]),
        ('"Prices will rise," according to Maria Ortiz.', ["Maria Ortiz"]),
        ("Ada Quill rose. ‘It’s late,’ she went on.", ["Ada Quill"]),
        ('Tom Ash sat. "It is late," was Ada\'s reply.', ["Ada"]),
        ('Tom Ash sat. Ada Quill turned to him and said,\n\n"It is late."', ["Ada Quill"]),
        ('Tom Ash sat down. Ada Quill opened the door. "It is late."', ["Ada Quill"]),
        ('Ada said, "Go," and Ben answered, "No."', ["Ada", "Ben"]),
        ('"Ready?" said Ada.\n\n"No," said Ben.\n\n"Then hurry."\n\n"I will."', ["Ada", "Ben"] * 2),
        (
            'Ada said, "It was dark.\n\n"Then the moon rose."\n\n"Go on," said Ben.',
            ["Ada", "Ada", "Ben"],
        ),
        ('"Who knows?"', [None]),
        ('Ada read "Moby Dick" and liked the "white" whale.', []),
    ],
)
def test_who_speaks(resolver, text, expected):
    assert speakers(resolver.resolve(text)) == expected


def test_the_json_and_the_confidence(resolver):
    text = '"Ready?" said Ada.\n\n"No," said Ben.\n\n"Then hurry."'
    tagged, _, guessed = resolver.resolve(text).to_dict()["quotations"]
    assert (tagged["start"], tagged["end"], tagged["rule"]) == (0, 8, "SpeechTag")
    assert guessed["speaker"] == tagged["speaker"]
    assert 1 > tagged["confidence"] > guessed["confidence"] > 0


def test_a_speaker_named_once_is_a_chain_but_not_in_a_corpus_format(call, save):
    text = '"Prices will rise," said Maria Ortiz.'
    save("a.txt", text)
    assert "Maria Ortiz" in call("resolve a.txt").out
    assert "(" not in call("resolve a.txt --to conll").out.split("\n", 1)[1]
    assert speakers(Resolver.load(singletons=False).resolve(text)) == [None]


def test_a_narrator_is_known_by_what_others_call_them():
    talk = '"It is late," said I.\n\n"You are right, Harker," said Ada Quill.\n\n'
    assert speakers(Resolver.load("literary").resolve(talk * 3))[0] == "Harker"


def test_a_narrator_is_not_known_by_a_much_rarer_call():
    talk = '"It is late," said I.\n\n"You are right, {}," said Ada Quill.\n\n'
    text = talk.format("Sahib") * 3 + talk.format("Harker") * 8
    assert speakers(Resolver.load("literary").resolve(text))[0] == "Harker"


def test_a_narrator_stays_one_after_a_long_speech_to_them():
    speech = "You came late, and you left early. " * 30
    text = f'I sat down.\n\n"{speech}" said Ada Quill to me.\n\n"{speech}" she went on.\n\nI rose.'
    chains = Resolver.load("literary").resolve(text).chains
    assert any({0, text.rindex("I rose")} <= {m.start for m in chain.mentions} for chain in chains)


def test_a_much_used_title_is_the_character_who_bears_it():
    opening = "Colonel Ashby lived alone.\n\n" + "The bells rang in the town. " * 40
    text = opening + '\n\nAda rose.\n\n"Go," said the Colonel.' * 12
    assert set(speakers(Resolver.load("literary").resolve(text))) == {"Colonel Ashby"}
