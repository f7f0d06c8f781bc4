"""Telling what a name on the command line stands for. Only content counts, never an extension."""

import os
import re
import stat
from pathlib import Path

from asciicam.errors import AsciicamError, printable
from asciicam.sources.base import Notify, Source

URL = re.compile(r"([a-z][a-z0-9+.-]*)://", re.IGNORECASE)
# Matroska, AVI, MP4 and QuickTime. Loading Pillow only to hear that they are no pictures is a tenth of the start.
SURELY_VIDEO = re.compile(rb"\x1aE\xdf\xa3|RIFF....AVI |....ftyp(iso|mp4|qt|M4V)", re.DOTALL)


def open_source(name: str, notify: Notify) -> Source:
    """Files are checked at once. Streams and pipes may block, so they wait for the first `read`."""
    # The viewer needs descriptor 0 for the keyboard.
    opened = os.dup(0) if name == "-" else None
    shown = "standard input" if name == "-" else printable(Path(name).name or name)
    if URL.match(name) and not os.path.lexists(name):
        from asciicam.sources import containers, video

        return video.Video(containers.url(name), notify)
    try:
        status = Path(name).stat() if opened is None else os.fstat(opened)
        if stat.S_ISDIR(status.st_mode):
            raise AsciicamError(f"{printable(name)} is a folder; name a video or a picture in it")
        if stat.S_ISCHR(status.st_mode):
            raise AsciicamError(f"{shown} is a device; pipe a video in, or use --webcam for a camera")
        file = None
        if stat.S_ISREG(status.st_mode):
            if not status.st_size:
                raise AsciicamError(f"{shown} is empty; it may not have finished copying")
            file = open(name if opened is None else opened, "rb")  # noqa: SIM115 - the source keeps it
    except OSError as error:
        raise AsciicamError(f"cannot open {printable(name)}: {error.strerror}; check the path") from None
    if file and not SURELY_VIDEO.match(file.peek()):
        from asciicam.sources.picture import open_picture

        if picture := open_picture(file, shown, notify):
            return picture

    from asciicam.sources import containers, video

    if file is None:
        return video.Video(containers.pipe(name if opened is None else opened, shown), notify)
    return video.Video(containers.file(file, Path(name), shown), notify).checked()
