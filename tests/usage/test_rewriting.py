import pytest

TEXT = "Edith Marlowe wrote a novel. She said that she loved it. Marlowe thanked her editor.\n\nShe is ninety."


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        (
            "Nora Lind left. She waved to her son.",
            "Nora Lind left. Nora Lind waved to Nora Lind's son.",
        ),
        ("Tom Ash isn’t in. His phone’s off.", "Tom Ash isn’t in. Tom Ash’s phone’s off."),
        ("Tom Ash was late. He'd lost the map.", "Tom Ash was late. Tom Ash had lost the map."),
        (
            "Tom Ash bought a boat. He painted it.",
            "Tom Ash bought a boat. Tom Ash painted the boat.",
        ),
        ("The sailors lost their boat.", "The sailors lost the sailors' boat."),
        ("The children lost their kite.", "The children lost the children's kite."),
        ("Tom Ash sold his car. It was old.", "Tom Ash sold Tom Ash's car. Tom Ash's car was old."),
        (
            "Tom Ash, who is ninety, swims. He is fit.",
            "Tom Ash, who is ninety, swims. Tom Ash is fit.",
        ),
        ("Each guest paid for their room.", "Each guest paid for their room."),
        ("Tom Ash knelt. His Majesty smiled.", "Tom Ash knelt. His Majesty smiled."),
        ("Ada Quill came. Then her ladyship left.", "Ada Quill came. Then her ladyship left."),
        ("Ada Quill danced. I saw her grace.", "Ada Quill danced. I saw Ada Quill's grace."),
        ("Tom Ash is tall, isn't he?", "Tom Ash is tall, isn't he?"),
        ("Tom Ash taught himself. I envy you.", "Tom Ash taught himself. I envy you."),
    ],
)
def test_rewritten_text(resolver, text, rewritten):
    assert resolver.resolve(text).resolved_text == rewritten


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("They are a florist.", "Kit Sayle is a florist."),
        ("They don't drive.", "Kit Sayle doesn't drive."),
        ("They've moved.", "Kit Sayle has moved."),
        ("They teach Greek and study law.", "Kit Sayle teaches Greek and studies law."),
        ("They were ill.", "Kit Sayle was ill."),
        ("They'll come.", "Kit Sayle will come."),
    ],
)
def test_verbs_agree_after_singular_they(resolver, plural, singular):
    hints = {"entities": [{"name": "Kit Sayle", "pronouns": "they"}]}
    result = resolver.resolve(f"Kit Sayle lives here. {plural}", hints=hints)
    assert result.resolved_text == f"Kit Sayle lives here. {singular}"


def test_short_names_and_nominals(resolver):
    assert (
        "Edith Marlowe thanked"
        in resolver.resolve(TEXT).rewrite(nominals=True, edit_confidence=0).text
    )
    result = resolver.resolve("Brindle Foods Ltd. grew fast. The company's staff doubled.")
    assert result.rewrite(nominals=True, edit_confidence=0).text.endswith(
        "Brindle Foods Ltd.'s staff doubled."
    )
    assert result.resolved_text == result.text


def test_only_the_first_of_each_sentence_or_paragraph(resolver):
    result = resolver.resolve(TEXT)
    by_sentence, by_paragraph = (
        result.rewrite(first_in=unit).text for unit in ("sentence", "paragraph")
    )
    assert "Edith Marlowe said that she loved" in by_sentence
    assert "thanked Edith Marlowe's editor" in by_sentence
    assert by_paragraph.endswith("thanked her editor.\n\nEdith Marlowe is ninety.")


@pytest.mark.parametrize("nominals", [False, True])
def test_edits_index_both_texts_and_account_for_every_change(resolver, nominals):
    rewritten = resolver.resolve(TEXT).rewrite(nominals=nominals)
    text = TEXT
    for edit in reversed(rewritten.edits):
        assert TEXT[edit.start : edit.end] == edit.old
        assert rewritten.text[edit.new_start : edit.new_end] == edit.new
        text = text[: edit.start] + edit.new + text[edit.end :]
    assert text == rewritten.text != TEXT
