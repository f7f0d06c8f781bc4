"""Saving to a file, in the format of its extension, without ever losing an earlier one or what was written."""

import errno
import itertools
import os
import stat
import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name

from asciicam.errors import AsciicamError, Notify, redact
from asciicam.outputs.draft import Draft
from asciicam.outputs.formats import format_of
from asciicam.outputs.writer import FileOptions, Writer

NO_ROOM = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", None))


@contextmanager
def saving(
    path: Path, title: str, force: bool = False, notify: Notify = lambda _: None, options: FileOptions | None = None
) -> Iterator[Writer]:
    """A writer for `path`. If an exception ends the block, the frames so far are kept, but replace no file.

    Where they are is told to `notify`, or in the error if it was the writing that failed.
    """
    writer_class: type[Writer] = resolve_name(f"asciicam.outputs.formats.{format_of(path).writer}")
    try:
        draft = Draft(_checked_target(path, force))
    except OSError as error:
        raise _cannot_write(path, error) from None
    writer = writer_class(draft, redact(title), options, notify)
    try:
        with closing(draft), writer:
            yield writer
        _publish(draft, path, force)
    except OSError as error:
        kept = _keep_part(draft, path)
        raise _cannot_write(path, error, f"; saved what was written as {kept}" if kept else "") from None
    except BaseException:
        if kept := _keep_part(draft, path):
            notify(f"saved the first {writer.frames} frames as {kept}")
        raise


def fresh_name(suffix: str, taken: Collection[Path] = (), folder: Path = Path()) -> Path:
    """A name whose stem no file of any format has, and which is not `taken` by one still being written."""
    stamp = time.strftime("asciicam-%Y%m%d-%H%M%S")
    stems = itertools.chain([stamp], (f"{stamp}-{number}" for number in itertools.count(2)))
    paths = (folder / (stem + suffix) for stem in stems if not any(folder.glob(f"{stem}.*")))
    return next(path for path in paths if path not in taken)


def _checked_target(path: Path, force: bool) -> Path:
    """The file that `path` leads to."""
    with suppress(FileNotFoundError):
        mode = path.stat().st_mode  # which fails for a loop of links
        if not force:
            advice = "choose another name, or replace it with --force (force=True in Python)"
            raise AsciicamError(f"{path} already exists; {advice}")
        if not stat.S_ISREG(mode):
            raise AsciicamError(f"{path} is not a regular file; choose another name")
    return Path(os.path.realpath(path))


def _publish(draft: Draft, path: Path, force: bool) -> None:
    if draft.path is None:
        raise AsciicamError(f"there was no frame to save, so {path} was not written")
    if draft.target.exists() and not force:
        kept = draft.path.rename(fresh_name(path.suffix, folder=draft.target.parent))
        draft.path = None
        raise AsciicamError(f"{path} appeared while saving, so the result is in {kept}")
    draft.path.replace(draft.target)


def _keep_part(draft: Draft, path: Path) -> str | None:
    """Give an unfinished draft its name if that is free. Returns where it is, in words."""
    if draft.path is None:
        return None
    if draft.target.exists():
        return f"{draft.path}, and left {path} as it was"
    with suppress(OSError):  # a full disk may have no room for a name
        draft.path.rename(draft.target)
        return str(path)
    return str(draft.path)


def _cannot_write(path: Path, error: OSError, kept: str = "") -> AsciicamError:
    advice = "free some space" if error.errno in NO_ROOM else "check the path"
    return AsciicamError(f"cannot write {path}: {error.strerror}{kept}; {advice} and try again")
