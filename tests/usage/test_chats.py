import json

import pytest


def chat(*turns):
    """The user and the assistant by turns; None stands for a question with no answer."""
    roles = ("user", "assistant")
    return [{"role": roles[n % 2], "content": text} for n, text in enumerate(turns) if text]


@pytest.mark.parametrize(
    ("turns", "alone"),
    [
        (
            ("Who is Ada Quill?", "A pilot, who flew with Eve Stone.", "Where was she born?"),
            "Where was Ada Quill born?",
        ),
        (
            ("Who is Tom Ash?", "A poet.", "And who is Carl Reed?", "A judge.", "Is he alive?"),
            "Is Carl Reed alive?",
        ),
        (
            ("What is Kafka?", None, "Is it free?", None, "What is Redis?", None, "Who made it?"),
            "Who made Redis?",
        ),
        (
            ("Who are the Tarn Pipers?", "A folk band with many fans.", "Where do they play?"),
            "Where do the Tarn Pipers play?",
        ),
        (("Who is Tom Ash?", "A poet.", "Is it raining?"), "Is it raining?"),
    ],
)
def test_the_last_turn_stands_alone(resolver, turns, alone):
    assert resolver.rewrite_last_turn(chat(*turns)) == alone


def test_a_topic_lasts_through_answers_about_others(resolver):
    answers = ["Carl Reed wrote to Ben Hale.", "Ben Hale sold the farm.", "Sam Wood left the town."]
    turns = ["Tell me about Tom Ash."]
    for answer in answers:
        turns += [answer, "What happened next?"]
    turns[-1] = "Did he win any prizes?"
    assert resolver.rewrite_last_turn(chat(*turns)) == "Did Tom Ash win any prizes?"
    assert resolver.rewrite_last_turn(chat(*turns), edit_confidence=0.99) == turns[-1]


def test_a_record_keeps_its_roles_and_gains_the_rewritten_turns(cli):
    messages = chat("Who is Ada Quill?", "A pilot.", "Where was she born?")
    record = json.dumps({"messages": messages})
    result = json.loads(cli("resolve", "--from", "jsonl", "--to", "json", stdin=record).stdout)
    assert result["resolved_messages"] == [
        *messages[:2],
        {"role": "user", "content": "Where was Ada Quill born?"},
    ]
