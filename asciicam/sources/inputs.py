"""What a user can name to be played. Imports no library; `opening.py` makes a source of each kind."""

import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import ClassVar
from urllib.parse import unquote

from asciicam.errors import AsciicamError, redact, safe_to_show, shown_url
from asciicam.options import StrPath

type PathOrUrl = StrPath
type File = Path | int  # or its descriptor

URL = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
MAX_URL_STEM = 60  # characters, each of up to four of a name's 255 bytes
NAMELESS = "unnamed"


@dataclass
class Input:
    name: str  # as it was given, so not safe to show

    mirrored: ClassVar[bool] = False  # unless the user says otherwise
    needs_main_thread: ClassVar[bool] = False

    @property
    def title(self) -> str:
        """Safe to show."""
        return safe_to_show(Path(self.name).name)

    @property
    def file(self) -> File | None:
        return None

    @property
    def may_stall(self) -> bool:
        """Whether opening it waits for another program, or for the network."""
        with suppress(OSError, ValueError):
            if self.file is not None:
                mode = os.stat(self.file).st_mode
                return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)
        return False

    @property
    def stem(self) -> str:
        """For an output that is named after it. It can lead to no other folder, and holds no secret."""
        stem = Path(self.name).stem
        return stem if stem.strip(". ") else NAMELESS


class FileInput(Input):
    @property
    def file(self) -> File:
        return Path(self.name)


@dataclass
class StandardInput(Input):
    name: str = "-"
    descriptor: int = 0
    _taken: bool = field(default=False, init=False)

    title = "standard input"
    stem = "stdin"

    @property
    def file(self) -> File:
        return self.descriptor

    def take(self) -> int:
        if self._taken and self.may_stall:
            raise AsciicamError("standard input is a pipe, which can be read only once; name a file instead")
        self._taken = True
        return self.descriptor


class UrlInput(Input):
    may_stall = True

    @property
    def title(self) -> str:
        return shown_url(self.name)

    @property
    def stem(self) -> str:
        host, _, path = redact(self.name).partition("://")[2].partition("/")
        stem = PurePosixPath(unquote(path)).stem or host
        return re.sub(r"[^\w.-]+", "_", stem)[:MAX_URL_STEM].strip(".-") or NAMELESS


@dataclass
class CameraInput(Input):
    name: str = "webcam"
    number: int | None = None  # or else the first

    mirrored = True
    needs_main_thread = True  # macOS asks for permission only there


@dataclass
class DemoInput(Input):
    name: str = "demo"


@dataclass
class RefusedInput(Input):
    """It fails in its turn, so that the others still play. Its name is that of its folder or list."""

    reason: str


def named(source: PathOrUrl | None, camera: int | None = None) -> Input:
    """A path, a URL or `-`; or else a camera."""
    if (source is None) == (camera is None):
        raise ValueError("give either a path or URL, or camera=N")
    if source is None:
        if not isinstance(camera, int) or camera < 0:
            raise ValueError(f"camera must be a whole number from 0, not {camera!r}")
        return CameraInput(number=camera)
    name = os.fspath(source)
    if URL.match(name.strip()) and not os.path.lexists(name):
        return UrlInput(name.strip())  # a pasted one often brings a space
    return StandardInput() if name == "-" else FileInput(name)
