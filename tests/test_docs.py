"""The docs' examples run, and show what the product gives."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import cocktail
from cocktail import Resolver
from cocktail.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
        )
    ]


def steady(output):
    """Confidence and its bands may move a little from one processor to another."""
    return re.sub(r"\b[01]\.\d\d\b|context:\w+", "", output).split()


@pytest.mark.parametrize("block", blocks("console"))
def test_console_examples(block, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
        line, _, expected = step.partition("\n")
        done = subprocess.run(
            line, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, steady(done.stdout)) == (0, steady(expected)), done.stderr


@pytest.mark.parametrize("block", blocks("pycon"))
def test_python_examples(block):
    example = doctest.DocTestParser().get_doctest(block, {"cocktail": cocktail}, "docs", None, 0)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize(
    "block", [block for block in blocks("sh") if re.search("^cocktail ", block.values[0], re.M)]
)
def test_commands_that_need_a_corpus_at_least_parse(block):
    commands = typer.main.get_command(app).commands
    for line in re.findall("^cocktail (.*)", block, re.M):
        name, *arguments = shlex.split(line, comments=True)
        assert commands[name].make_context(name, arguments).params


@pytest.mark.parametrize("block", blocks("toml"))
def test_the_example_rule_does_what_its_example_says(block, save):
    result = Resolver.load(save("own.toml", "version = 1\n" + block)).resolve(
        "Ada Quill signed. The contractor was paid."
    )
    assert result.chains[0].mentions[1].link.heuristics == ("Contractor",)


def test_the_public_surface_is_listed():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in cocktail.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
