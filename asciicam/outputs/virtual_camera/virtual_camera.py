"""A camera that other programs can pick, through pyvirtualcam: v4l2loopback on Linux, and OBS's camera elsewhere."""

import os
import re
from collections.abc import Collection
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError, one_line, printable
from asciicam.outputs.raster import raster
from asciicam.outputs.raster.fonts import BUNDLED_FONT, checked_monospace
from asciicam.outputs.screen import BLANK
from asciicam.outputs.virtual_camera import loopback
from asciicam.render.text.frame import TextFrame
from asciicam.sources.camera import discovery

DEFAULT_HEIGHT = 720
DEFAULT_RATE = 30
SHAPE = 16 / 9
WIDTH_STEP = 64  # macOS pads the rows of other widths, and pyvirtualcam then sends no pixels
HEIGHT_STEP = round(WIDTH_STEP / SHAPE)

# What pyvirtualcam prints, in place of raising an error, when a frame is not sent.
COMPLAINT = re.compile(r"error writing frame.*|unable to allocate pixel buffer.*|Pixel buffer size mismatch")
MAX_COMPLAINTS = 3  # in a row; a single one may pass
PIPE_BYTES = 1 << 16

OBS_CAMERA = "OBS Virtual Camera"
OBS_MISSING = ("not found", "not installed")  # in pyvirtualcam's words, which are all that tell its errors apart
OBS_SET_UP = {
    "darwin": "install OBS Studio 30 or later, start its virtual camera once, and allow that in System Settings",
    "win32": "install OBS Studio, which brings one",
}


def frame_size(height: int) -> Size:
    """The height is even, since colour has half the resolution."""
    height = max(HEIGHT_STEP, height + height % 2)
    return height // HEIGHT_STEP * WIDTH_STEP, height


class VirtualCamera:
    """It starts blank, and is left blank, since a reader may go on showing the last frame."""

    def __init__(self, size: Size, rate: float, font: Path | None = None, inputs: Collection[Path] = ()) -> None:
        """`inputs` are the files that are being read, and so must not be sent to."""
        self.size = size
        self.rate = rate
        self._font = checked_monospace(font) if font else BUNDLED_FONT
        self._drawn = BLANK
        self._complaints = 0
        self._pixels = self._rasterise(BLANK)
        library = _library()
        with ExitStack() as held:
            device = held.enter_context(closing(loopback.claim(size, inputs))) if discovery.SYSTEM == "linux" else None
            self._driver = held.enter_context(closing(self._open(library, device)))
            self.name: str = device.name if device else printable(self._driver.device)
            self.send(BLANK)
            if device:
                device.start_streaming()
            self._held = held.pop_all()

    def send(self, frame: TextFrame) -> None:
        """Sending the same frame again costs no drawing."""
        if frame is not self._drawn:
            self._pixels = self._rasterise(frame)
            self._drawn = frame
        try:
            complaint = COMPLAINT.search(_send_and_listen(self._driver, self._pixels))
        except (RuntimeError, OSError) as error:
            raise _stopped(one_line(error)) from None
        self._complaints = self._complaints + 1 if complaint else 0
        if complaint and self._complaints >= MAX_COMPLAINTS:
            raise _stopped(complaint[0])

    def close(self) -> None:
        with self._held:
            self.send(BLANK)

    def _rasterise(self, frame: TextFrame) -> Array:
        """No driver passes a matrix on, and readers then assume BT.601."""
        return raster.yuv420p(frame, self.size, self._font, raster.BT601)

    def _open(self, library: Any, device: loopback.Loopback | None) -> Any:
        try:
            return library.Camera(
                *self.size, self.rate, fmt=library.PixelFormat.I420, device=device and str(device.path)
            )
        except RuntimeError as error:
            raise AsciicamError(_diagnose(error)) from None


def choose_input(number: int | None) -> int:
    """That camera, or the first if None, but never the virtual one."""
    names = discovery.names()
    if number is None:
        virtual = loopback.devices() if discovery.SYSTEM == "linux" else {}
        real = [other for other, name in names.items() if other not in virtual and name != OBS_CAMERA]
        if not real:
            raise AsciicamError("there is no camera but the virtual one; plug one in, or try --demo")
        return real[0]
    if names.get(number) == OBS_CAMERA and discovery.SYSTEM != "linux":  # there, an input is never claimed
        raise loopback.own_output(number)
    return number


def _send_and_listen(driver: Any, pixels: Array) -> str:
    """What native code printed on standard error meanwhile. The drivers for Windows print nothing."""
    if os.name == "nt":
        driver.send(pixels)
        return ""
    reading, writing = os.pipe()
    with ExitStack() as held:
        usual = os.dup(2)
        for descriptor in (reading, writing, usual):
            held.callback(os.close, descriptor)
        os.set_blocking(reading, False)
        os.set_blocking(writing, False)
        held.callback(os.dup2, usual, 2)
        os.dup2(writing, 2)
        driver.send(pixels)
        with suppress(BlockingIOError):
            return os.read(reading, PIPE_BYTES).decode(errors="replace")
    return ""


def _stopped(cause: str) -> AsciicamError:
    return AsciicamError(f"the virtual camera has stopped: {cause}; start again")


def _library() -> Any:
    try:
        import pyvirtualcam
    except ImportError:
        raise AsciicamError(
            "--virtual-camera needs pyvirtualcam; install it with `pip install pyvirtualcam`,"
            " or install asciicam with its `virtual-camera` extra"
        ) from None
    return pyvirtualcam


def _diagnose(error: RuntimeError) -> str:
    obs_reason = str(error).partition("\n")[0]  # each driver that was tried has a line
    if discovery.SYSTEM not in OBS_SET_UP:
        return f"the virtual camera does not open: {one_line(error)}"
    if any(words in obs_reason for words in OBS_MISSING):
        return f"there is no virtual camera; {OBS_SET_UP[discovery.SYSTEM]}"
    return f"{OBS_CAMERA} is busy; stop it in OBS, or close the other program that is sending to it ({obs_reason})"
