"""Files and pipes. Neither can lead to the network."""

import io
import os
import re
import stat
import threading
from pathlib import Path

from asciicam.errors import AsciicamError, printable, safe_to_show
from asciicam.sources.io.content import Content, Route, Unavailable

ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]+://|[/\\]{2}", re.IGNORECASE)  # a URL, or a Windows share


def open_local(name: str | int) -> Route:
    """A path, or the descriptor of standard input."""
    shown = _shown(name) if isinstance(name, str) else "standard input"
    path = printable(name) if isinstance(name, str) else shown
    try:
        status = os.stat(name)
        if stat.S_ISDIR(status.st_mode):
            raise AsciicamError(f"{path} is a folder; name a video or a picture in it")
        if stat.S_ISCHR(status.st_mode):
            raise AsciicamError(f"{shown} is a device; pipe a video in, or use --webcam for a camera")
        target = name if isinstance(name, str) else io.FileIO(os.dup(name))
        if not stat.S_ISREG(status.st_mode):
            return PipeRoute(target, shown)
        file = io.FileIO(target) if isinstance(target, str) else target
    except OSError as error:
        raise AsciicamError(f"cannot open {path}: {error.strerror}; check the path") from None
    return FileRoute(file, name, shown)


class FileRoute(Route):
    """Holds the file open, so that it still plays after it is moved."""

    def __init__(self, file: io.FileIO, path: str | int, name: str) -> None:
        self.name = name
        self._file = file
        self._path = Path(path if isinstance(path, str) else "-").absolute()
        self.files: set[Path | int] = {self._path if isinstance(path, str) else path}
        self._lock = threading.Lock()

    def open(self) -> Content:
        return _FileContent(self._file, self._path, self.name, self._lock)

    def resolve(self, base: str, reference: str) -> str:
        reference = re.sub(r"^file:(//(?=/))?", "", reference)
        if ELSEWHERE.match(reference):
            return reference
        path = Path(base).parent / reference
        self.files.add(path)
        return str(path)

    def follow(self, address: str, position: int = 0) -> Content:
        # A playlist that is itself on a share may name its neighbours.
        if ELSEWHERE.match(address) and not Path(address).is_relative_to(self._path.parent):
            raise AsciicamError(f"{self.name} names a URL, which a local file may not open; name the playlist's URL")
        path = Path(address)
        try:
            if not stat.S_ISREG(path.stat().st_mode):
                raise Unavailable(f"{_shown(address)} is not a file")
            return _FileContent(io.FileIO(path), path, _shown(address), shared=None)
        except OSError as error:
            raise Unavailable(f"cannot open {_shown(address)}: {error.strerror}") from None

    def close(self) -> None:
        self._file.close()


class PipeRoute(Route):
    repeatable = False

    def __init__(self, pipe: io.FileIO | str, name: str) -> None:
        """A named pipe comes as its path, since opening it waits for a writer."""
        self.name = name
        self._unread: io.FileIO | str | None = pipe

    def open(self) -> Content:
        pipe = self._unread
        self._unread = None
        if pipe is None:
            raise AsciicamError(f"{self.name} is a pipe, which can be read only once; name a file instead")
        try:
            return _PipeContent(io.FileIO(pipe) if isinstance(pipe, str) else pipe, self.name)
        except OSError as error:
            raise _unreadable(self.name, error) from None

    def resolve(self, base: str, reference: str) -> str:
        raise self._refusal()

    def follow(self, address: str, position: int = 0) -> Content:
        raise self._refusal()

    def close(self) -> None:
        if isinstance(self._unread, io.FileIO):
            self._unread.close()

    def _refusal(self) -> AsciicamError:
        return AsciicamError(f"{self.name} is a playlist, which a pipe may not follow; name its file or its URL")


class _FileContent(Content):
    def __init__(self, file: io.FileIO, path: Path, name: str, shared: threading.Lock | None) -> None:
        """`shared` guards a file that has other readers, and that its route closes."""
        self.name = name
        self.address = str(path)
        self.size = os.fstat(file.fileno()).st_size
        self._file = file
        self._owned = shared is None
        self._lock = shared or threading.Lock()

    def read_at(self, position: int, count: int) -> bytes:
        with self._lock:
            try:
                self._file.seek(position)
            except OSError, OverflowError:
                return b""  # a damaged index points anywhere
            try:
                return self._file.read(count)
            except OSError as error:
                raise _unreadable(self.name, error) from None

    def close(self) -> None:
        if self._owned:
            self._file.close()


class _PipeContent(Content):
    def __init__(self, pipe: io.FileIO, name: str) -> None:
        self.name = name
        self._pipe = pipe

    def read_at(self, position: int, count: int) -> bytes:
        try:
            return os.read(self._pipe.fileno(), count)
        except OSError as error:
            raise _unreadable(self.name, error) from None

    def close(self) -> None:
        self._pipe.close()


def _shown(path: str) -> str:
    return safe_to_show(Path(path).name or path)


def _unreadable(name: str, error: OSError) -> AsciicamError:
    return AsciicamError(f"cannot read {name}: {error.strerror}")
