"""Where results go. A file takes its name only when it is whole."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cocktail.errors import CocktailError
from cocktail.files import encode, naming, refuse_overwriting, write_whole
from cocktail.output.safety import visible


class Mark(NamedTuple):
    """How far a job has come."""

    items: int = 0
    checksum: int = 0  # of the job, and of those items


class Stream:
    """Standard output, a pipe or a device: written as results come."""

    mark = Mark()

    def __init__(self, path: Path | None) -> None:
        self.name = str(path or "standard output")
        with naming(self.name):
            self.file: BinaryIO = path.open("wb") if path else sys.stdout.buffer

    def write(self, text: str, mark: Mark | None) -> None:
        with naming(self.name):
            self.file.write(encode(visible(text) if self.file.isatty() else text))
            self.file.flush()

    def finish(self) -> None:
        """All is already out."""

    def discard(self) -> None:
        """What is out cannot be called back."""


class File:
    """Grows under a hidden name, beside a journal from which `--resume` goes on."""

    def __init__(self, path: Path, inputs: Sequence[Path], resume: bool) -> None:
        self.name, self.path, self.inputs = path, path.resolve(), inputs
        self.part = self.path.with_name(f".{self.path.name}.part")
        self.journal = self.path.with_name(f".{self.path.name}.progress")
        self.mark, size = Mark(), 0
        with naming(path):
            if resume and self.part.exists() and self.journal.exists():
                fields = self.journal.read_bytes().split()
                if len(fields) == 3 and all(map(bytes.isdigit, fields)):
                    items, checksum, length = map(int, fields)
                    if length <= self.part.stat().st_size:
                        self.mark, size = Mark(items, checksum), length
            self.file = self.part.open("ab", buffering=0)
            self.log = self.journal.open("r+b" if size else "wb", buffering=0)
            self.file.truncate(size)
        self.size = size

    def write(self, text: str, mark: Mark | None) -> None:
        rest = memoryview(encode(text))
        self.size += len(rest)
        with naming(self.name):
            while rest:
                rest = rest[self.file.write(rest) :]
            if mark:  # an ending has none, so that a resumed job writes it just once
                self.log.seek(0)
                self.log.write(b"%20d %20d %20d\n" % (*mark, self.size))

    def finish(self) -> None:
        with naming(self.name):
            os.fsync(self.file.fileno())
            self.file.close()
            self._publish()
        self.discard()

    def _publish(self) -> None:
        if self.path.exists():
            self.part.chmod(self.path.stat().st_mode)
        self.part.replace(self.path)

    def discard(self) -> None:
        self.file.close()
        self.log.close()
        self.part.unlink(missing_ok=True)
        self.journal.unlink(missing_ok=True)


class Folder(File):
    """brat's pairs of files, unpacked once every document is done."""

    def _publish(self) -> None:
        stems: dict[str, str] = {}
        with self.part.open("rb") as lines:
            for line in lines:
                stem = name = json.loads(line)[0]
                copies = 1
                while name.lower() in stems:
                    copies += 1
                    name = f"{stem}_{copies}"
                stems[name.lower()] = name
        targets = (self.path / f"{name}.{end}" for name in stems.values() for end in ("txt", "ann"))
        refuse_overwriting(targets, self.inputs)
        folder = self.path if self.path.exists() else self.path.with_name(f".{self.path.name}.new")
        folder.mkdir(exist_ok=True)
        with self.part.open("rb") as lines:
            for name, line in zip(stems.values(), lines, strict=True):
                _, text, annotations = json.loads(line)
                write_whole(folder / f"{name}.txt", text)
                write_whole(folder / f"{name}.ann", annotations)
        if folder != self.path:
            folder.rename(self.path)


def open_sink(
    path: Path | None, folder: bool, inputs: Sequence[Path], resume: bool
) -> Stream | File:
    if path is None or str(path) == "-":
        if folder or resume:
            raise CocktailError(f"{'--to brat' if folder else '--resume'} needs -o")
        return Stream(None)
    with naming(path):
        if path.exists() and path.is_dir() != folder:
            raise CocktailError(
                f"{path}: {'not a folder, as brat needs' if folder else 'is a folder'}"
            )
        if folder:
            return Folder(path, inputs, resume)
        refuse_overwriting([path], inputs)
        if path.exists() and (
            not path.is_file() or (path.parts[1:2] in [("dev",), ("proc",)] and path.is_symlink())
        ):
            return Stream(path)
        return File(path, inputs, resume)
