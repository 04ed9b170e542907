import textwrap

import pytest

from tests.marked import DATA, cases, expect, wordings

STORY = (
    "The harbour master, Edwin Calloway, had kept the light for thirty years. He knew every boat by "
    "its engine. When Martha Quince brought her trawler in at dawn, Calloway was waiting on the quay. "
    '"You are late," he told her. "I lost a net," she said, and she showed him the torn rope.'
)


CASES = [*cases("everyday-cases.jsonl"), *cases("reported-cases.jsonl"), *wordings("wordings.txt")]
KNOWN_FAILURES = set((DATA / "known-failures.txt").read_text(encoding="utf-8").splitlines()[1:])


def pinned(case):
    """Not strictly, since a case on the edge can go either way from one processor to another."""
    known = " ".join(case.text.split()) in KNOWN_FAILURES
    return pytest.param(case, id=case.kind, marks=[pytest.mark.xfail(reason="known")] * known)


def shape(result):
    return [[" ".join(m.text.split()) for m in chain.mentions] for chain in result.chains]


@pytest.mark.parametrize("case", [*map(pinned, CASES)])
def test_a_short_text(resolver, case):
    assert case.faults(resolver.resolve(case.text)) == []


def test_every_known_failure_is_a_case():
    assert {" ".join(case.text.split()) for case in CASES} >= KNOWN_FAILURES


def test_the_check_notices_a_wrong_answer(resolver):
    case = expect("[1 Nora Lind] met [2 Tom Ash]. [2 She] smiled.", "unchanged")
    assert {fault[0] for fault in case.faults(resolver.resolve(case.text))} == {
        "apart",
        "joined",
        "rewritten",
    }


@pytest.mark.parametrize("width", [28, 45, 72])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hard_wraps_change_nothing(resolver, width, line_end):
    wrapped = line_end.join(textwrap.wrap(STORY, width))
    result = resolver.resolve(wrapped)
    assert shape(result) == shape(resolver.resolve(STORY)) != []
    assert all(wrapped[m.start : m.end] == m.text for c in result.chains for m in c.mentions)


def test_a_markdown_link_is_read_as_its_words(resolver):
    result = resolver.resolve(
        "We hired [Ada Quill](https://example.org/ada) in May. She runs the lab."
    )
    assert result.resolved_text.endswith("in May. Ada Quill runs the lab.")
