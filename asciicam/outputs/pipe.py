"""Standard output, as a place for frames."""

import errno
import os
from typing import BinaryIO

from asciicam.errors import AsciicamError
from asciicam.outputs.writer import Destination


class Pipe(Destination):
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def append(self, data: bytes, ending: bytes = b"", opening: bytes = b"") -> None:
        """Raises BrokenPipeError, on every system, once the reader has gone."""
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError as error:
            if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and os.name == "nt"):
                raise BrokenPipeError from None
            raise AsciicamError(f"cannot write the output: {error.strerror}; check where it goes") from None
