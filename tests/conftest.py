import os
import shlex
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import settings

from cocktail import Resolver
from cocktail.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("COCKTAIL_DATA", "../shared/data")).resolve()
    if not (folder / "ontogum").is_dir():
        pytest.skip("needs the corpora; docs/results.md says how to lay them out")
    return folder


@pytest.fixture(scope="session")
def resolver():
    return Resolver.load()


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-m", "cocktail"]


@pytest.fixture
def cli(command, tmp_path):
    """Runs the command in the test's folder. It must end with `status`, and never in a traceback."""

    def run(*arguments, stdin="", status=0, **options):
        done = subprocess.run(
            [*command, *map(str, arguments)],
            input=stdin.encode(),
            capture_output=True,
            cwd=tmp_path,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """As `cli`, but in this process, which is far quicker. Gives the output and the messages."""

    def run(line, status=0):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["cocktail", *shlex.split(line)])
        with warnings.catch_warnings(), pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert (ending.value.code or 0) == status, printed.err
        return printed

    return run
