"""A file in the making. It lies beside its target under a name of its own, and plays after every write."""

import io
import itertools
import os
import shutil
import stat
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from asciicam.outputs.writer import Destination

MAX_STEM_BYTES = 200  # leaves room for `.partial-N.html` in a name of 255
USUAL_MODE = 0o666


class Draft(Destination):
    """`out.mp4` is drafted as `out.partial.mp4`, from its first bytes on: an empty file would not play."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self.path: Path | None = None
        self._file: io.FileIO | None = None
        self._length = 0  # without the ending
        self._ending = b""
        # A folder that takes no file is refused now, and not after the wait for a frame.
        _discard(self._create())

    def append(self, data: bytes, ending: bytes = b"", opening: bytes = b"") -> None:
        """A write that fails is undone."""
        if self._file is None:
            self._file = self._create()
            self.path = Path(self._file.name)
        try:
            self._write_tail(self._file, data + ending)
            if opening:
                self._file.seek(0)
                self._file.write(opening)
        except OSError:
            with suppress(OSError):
                self._write_tail(self._file, self._ending)  # over space that the file already has
            raise
        self._length += len(data)
        self._ending = ending

    def rewrite(self, convert: Callable[[BinaryIO, BinaryIO], None]) -> None:
        """Only once `convert` has succeeded does its output take the draft's place."""
        assert self._file and self.path, "there is nothing to rewrite"
        output = self._create()
        try:
            self._file.seek(0)
            with io.BufferedWriter(output) as buffered:
                convert(self._file, buffered)
                buffered.flush()
                os.fsync(buffered.fileno())
            self._file.close()
            Path(output.name).replace(self.path)
        finally:
            _discard(output)

    def close(self) -> None:
        """Afterwards `path` is None if nothing was written."""
        if self._file is None or self._file.closed:
            return
        if not self._length:
            self.path = None
            _discard(self._file)
            return
        with self._file:
            os.fsync(self._file.fileno())

    def _write_tail(self, file: io.FileIO, tail: bytes) -> None:
        file.seek(self._length)
        unwritten = memoryview(tail)
        while unwritten:  # a full disk takes a part, and fails only when it is given the rest
            unwritten = unwritten[file.write(unwritten) :]
        if len(tail) <= len(self._ending):
            file.truncate()

    def _create(self) -> io.FileIO:
        stem = os.fsencode(self.target.stem)[:MAX_STEM_BYTES].decode(errors="ignore")
        replacing = self.target.exists()
        # Whoever opens a file keeps it, so it must not be readable for even a moment.
        opener = partial(os.open, mode=stat.S_IWUSR if replacing else USUAL_MODE)
        for mark in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
            path = self.target.with_name(f"{stem}.partial{mark}{self.target.suffix}")
            with suppress(FileExistsError):
                file = io.FileIO(path, "x+", opener=opener)
                break
        if replacing:
            _copy_access(self.target, path)
        return file


def _discard(file: io.FileIO) -> None:
    file.close()  # Windows removes no file that is open
    Path(file.name).unlink(missing_ok=True)


def _copy_access(original: Path, copy: Path) -> None:
    if os.name == "nt":
        return  # there a file has its folder's permissions
    status = original.stat()
    with suppress(OSError):  # some file systems have no permissions
        try:
            shutil.chown(copy, group=status.st_gid)
        except OSError:
            copy.chmod(status.st_mode & stat.S_IRWXU)  # the group's rights were not meant for ours
        else:
            shutil.copystat(original, copy)  # with its access list
