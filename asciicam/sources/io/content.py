"""The one way to get bytes, whatever the route: ask a `Content` for those at a position."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path
from typing import Any, ClassVar

from asciicam.errors import AsciicamError

CHUNK_BYTES = 1 << 16
MAX_HELD_BYTES = 1_000_000_000  # of one input that has to be in memory as a whole


class Content(ABC):
    """The bytes of one file, pipe or download."""

    name: str  # safe to show
    address: str = ""  # what the entries of a playlist in it are relative to
    size: int | None = None  # if unknown, the bytes can only be read in order

    @abstractmethod
    def read_at(self, position: int, count: int) -> bytes:
        """Up to `count` bytes, without waiting for more than the first; none at the end. Raises AsciicamError."""

    def close(self) -> None:  # noqa: B027 - bytes in memory need no closing
        """Let go of the pipe or the connection."""

    def span(self, position: int, count: int) -> bytes:
        """Exactly `count` bytes, unless the end comes first."""
        parts = []
        end = position + count
        while position < end and (part := self.read_at(position, min(end - position, CHUNK_BYTES))):
            parts.append(part)
            position += len(part)
        return b"".join(parts)

    def whole(self) -> bytes:
        check_held(self.name, self.size or 0)
        data = self.span(0, MAX_HELD_BYTES + 1)
        check_held(self.name, len(data))
        return data


class Route(ABC):
    """Where an input comes from, and what it may lead to."""

    name: str  # safe to show
    files: Collection[Path | int] = ()  # the local ones that it has led to, by path or descriptor
    remote: ClassVar[bool] = False
    repeatable: ClassVar[bool] = True  # whether `open` may be called again

    @abstractmethod
    def open(self) -> Content:
        """The input, for one reader, who closes it."""

    @abstractmethod
    def resolve(self, base: str, reference: str) -> str:
        """The address of an entry in the playlist at `base`."""

    @abstractmethod
    def follow(self, address: str, position: int = 0) -> Content:
        """What a playlist names, to be read from `position`. Refuses what this route must not reach."""

    @abstractmethod
    def close(self) -> None:
        """Let go of what its readers share."""


class Unavailable(AsciicamError):
    """One resource is missing or cut short, though the route to it works."""


class Stalled(AsciicamError):
    """The other end has sent nothing for too long."""


class MemoryContent(Content):
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self.size = len(data)
        self._data = data

    def read_at(self, position: int, count: int) -> bytes:
        return self._data[position : position + count]

    def whole(self) -> bytes:
        return self._data


class KeptContent(Content):
    """Keeps what is read, so that a pipe or a download can be looked into and then read from its start."""

    def __init__(self, inner: Content) -> None:
        self.name = inner.name
        self.address = inner.address
        self.size = inner.size
        self.keeping = True
        self._inner = inner
        self._kept = bytearray()
        self._ended = False

    def read_at(self, position: int, count: int) -> bytes:
        while self.keeping and not self._ended and position >= len(self._kept):
            check_held(self.name, len(self._kept))
            part = self._inner.read_at(len(self._kept), CHUNK_BYTES)
            self._kept += part
            self._ended = not part
        if position < len(self._kept) or self._ended:
            return bytes(self._kept[position : position + count])
        return self._inner.read_at(position, count)

    def close(self) -> None:
        self._inner.close()


class Cursor(io.RawIOBase):
    """Content as a file, for libraries. Each cursor has a position of its own."""

    def __init__(self, content: Content, position: int = 0) -> None:
        self.content = content
        self._position = position

    def read(self, count: int = -1) -> bytes:
        if count < 0:
            return self.readall()
        data = self.content.read_at(self._position, count)
        self._position += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            offset += self.content.size or len(self.content.whole())
        elif whence == os.SEEK_CUR:
            offset += self._position
        self._position = max(0, offset)
        return self._position

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True


def check_held(name: str, count: int) -> None:
    if count > MAX_HELD_BYTES:
        limit = f"{MAX_HELD_BYTES // 1_000_000} MB"
        raise AsciicamError(f"{name} is over the limit of {limit} for what must be held in memory; name it as a file")
