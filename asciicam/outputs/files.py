"""Saving to a file, in the format of its extension, without ever losing an earlier one."""

import errno
import itertools
import os
import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

from asciicam.errors import AsciicamError
from asciicam.outputs.base import Writer

# By name, so that only the format in use loads its libraries.
WRITERS = {
    ".txt": "text:TextWriter",
    ".ans": "text:AnsiWriter",
    ".cast": "text:CastWriter",
    ".html": "html:HtmlWriter",
    ".png": "raster:PngWriter",
    ".gif": "gif:GifWriter",
    ".mp4": "mp4:Mp4Writer",
}
NO_ROOM = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", None))


@contextmanager
def saving(path: Path, title: str, force: bool = False) -> Iterator[Writer]:
    """A writer whose file takes the place of `path` only if the block writes a frame and ends without an error."""
    writer_class: type[Writer] = resolve_name(f"asciicam.outputs.{WRITERS[path.suffix.lower()]}")
    try:
        with _drafting(path, force) as file, writer_class(file, title) as writer:
            yield writer
            if not writer.frames:
                raise AsciicamError(f"there was no frame to save, so {path} was not written")
    except OSError as error:
        advice = "free some space" if error.errno in NO_ROOM else "check the folder"
        raise AsciicamError(f"cannot write {path}: {error.strerror}; {advice} and try again") from None


def fresh_name(suffix: str, taken: Collection[Path] = (), folder: Path = Path()) -> Path:
    """A name whose stem no file of any format has, and which is not `taken` by one still being written."""
    stamp = time.strftime("asciicam-%Y%m%d-%H%M%S")
    stems = itertools.chain([stamp], (f"{stamp}-{number}" for number in itertools.count(2)))
    paths = (folder / (stem + suffix) for stem in stems if not any(folder.glob(f"{stem}.*")))
    return next(path for path in paths if path not in taken)


@contextmanager
def _drafting(path: Path, force: bool) -> Iterator[BinaryIO]:
    """A hidden file beside `path`, which is renamed to it at the end, or removed after an error."""
    target = path.resolve()
    if target.exists() and not force:
        raise AsciicamError(f"{path} already exists; choose another name, or add --force to replace it")
    if target.exists() and not target.is_file():
        raise AsciicamError(f"{path} is not a regular file; choose another name")
    draft = target.with_name(f".asciicam-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if not force:
                kept = draft.rename(fresh_name(path.suffix, folder=target.parent))
                raise AsciicamError(f"{path} appeared while saving, so the result is in {kept}")
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
