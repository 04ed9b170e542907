"""Where results go. A file takes its name only when it is whole."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cocktail.errors import CocktailError
from cocktail.files import (
    encode,
    is_stream,
    naming,
    refuse_overwriting,
    standard_output,
    write_whole,
)
from cocktail.formats.names import Names
from cocktail.output.safety import visible


class Mark(NamedTuple):
    """How far a job has come."""

    items: int = 0
    checksum: int = 0  # of the job, and of those items
    faults: int = 0


class Stream:
    """Standard output, a pipe or a device: written as results come."""

    mark = Mark()

    def __init__(self, path: Path | None) -> None:
        self.name = str(path or "standard output")
        with naming(self.name):
            self.file: BinaryIO = path.open("wb") if path else standard_output()

    def write(self, text: str, mark: Mark | None) -> None:
        with naming(self.name):
            self.file.write(encode(visible(text) if self.file.isatty() else text))
            self.file.flush()

    def finish(self) -> None:
        """All is already out."""

    def discard(self) -> None:
        """What is out cannot be called back."""

    def close(self) -> None:
        """The process's end closes it."""


class File:
    """Grows under a hidden name, beside a journal from which `--resume` goes on."""

    def __init__(self, path: Path, inputs: Sequence[Path], resume: bool) -> None:
        self.name, self.path, self.inputs = path, path.resolve(), inputs
        self.part = self.path.with_name(f".{self.path.name}.part")
        self.journal = self.path.with_name(f".{self.path.name}.progress")
        self.mark, size = Mark(), 0
        with naming(path), ExitStack() as held:
            self._lock(held)
            if resume and self.part.exists() and self.journal.exists():
                fields = self.journal.read_bytes().split()
                if len(fields) == 4 and all(map(bytes.isdigit, fields)):
                    *reached, length = map(int, fields)
                    if length <= self.part.stat().st_size:
                        self.mark, size = Mark(*reached), length
            self.file = held.enter_context(self.part.open("ab", buffering=0))
            self.log = held.enter_context(self.journal.open("r+b" if size else "wb", buffering=0))
            self.file.truncate(size)
            self._held = held.pop_all()
        self.size = size

    def _lock(self, held: ExitStack) -> None:
        """The system lets go of the lock when its holder dies, so a kill leaves none in the way."""
        from filelock import FileLock, Timeout

        self.path.parent.stat()  # FileLock would make a missing folder
        lock = self.path.with_name(f".{self.path.name}.lock")
        try:
            held.enter_context(FileLock(lock, timeout=0))
        except Timeout:
            raise CocktailError(f"{self.name}: another run is writing it") from None
        held.callback(_remove, lock)

    def write(self, text: str, mark: Mark | None) -> None:
        rest = memoryview(encode(text))
        self.size += len(rest)
        with naming(self.name):
            while rest:
                rest = rest[self.file.write(rest) :]
            if mark:  # an ending has none, so that a resumed job writes it just once
                self.log.seek(0)
                self.log.write(b"%20d %20d %20d %20d\n" % (*mark, self.size))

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

    def close(self) -> None:
        self._held.close()


def _remove(lock: Path) -> None:
    with suppress(OSError):  # on Windows it is still open, and FileLock removes it
        lock.unlink()


class Folder(File):
    """brat's pairs of files, unpacked once every document is done."""

    def _publish(self) -> None:
        names = Names(str.lower)  # some file systems ignore letter case
        with self.part.open("rb") as lines:
            stems = [names.fresh(json.loads(line)[0]) for line in lines]
        targets = (self.path / f"{name}.{end}" for name in stems for end in ("txt", "ann"))
        refuse_overwriting(targets, self.inputs)
        folder = self.path if self.path.exists() else self.path.with_name(f".{self.path.name}.new")
        folder.mkdir(exist_ok=True)
        with self.part.open("rb") as lines:
            for name, line in zip(stems, lines, strict=True):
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
        refuse_overwriting([standard_output()], inputs)
        return Stream(None)
    with naming(path):
        if path.exists() and path.is_dir() != folder:
            raise CocktailError(
                f"{path}: {'not a folder, as brat needs' if folder else 'is a folder'}"
            )
        if folder:
            return Folder(path, inputs, resume)
        refuse_overwriting([path], inputs)
        return Stream(path) if is_stream(path) else File(path, inputs, resume)
