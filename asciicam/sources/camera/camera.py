"""A camera, through OpenCV."""

import time
from dataclasses import dataclass

import cv2

from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError, Notify
from asciicam.image import ArrayImage
from asciicam.sources.camera import discovery
from asciicam.sources.camera.modes import RATE, cut_to, first_modes, larger_modes, open_capture
from asciicam.sources.closing import ReleasingSource
from asciicam.sources.source import PIXELS_PER_COLUMN, Frame, Items

SETTLE_SECONDS = 0.6  # a change of mode holds the picture up, so it waits until the zooming has stopped
RETRY_SECONDS = 0.5
MAX_STALE_FRAMES = 5
MAX_FAILED_READS = 5  # in a row; DirectShow waits a second for each, and a camera may be slow to start
NO_WAIT_SECONDS = 0.002


@dataclass(frozen=True)
class CameraImage(ArrayImage):
    """Its size stays that of the first frame, in any mode, so that a crop keeps its meaning."""

    @property
    def resolution(self) -> Size:
        return self.pixels.shape[1], self.pixels.shape[0]


class CameraSource(ReleasingSource):
    live = True
    seekable = False

    def __init__(self, number: int, cols: int, notify: Notify, reconnect: bool) -> None:
        super().__init__(f"camera {number}", notify)
        self._number = number
        self._reconnect = reconnect
        self._modes = first_modes(cols * PIXELS_PER_COLUMN)  # that it is known to work with
        self._tried = set(self._modes)
        self._shown: Size | None = None  # the size of its first frame
        self._wanted_width = 0
        self._wanted_since = 0.0
        if reason := discovery.obstacle(number):
            raise AsciicamError(reason)
        if discovery.SYSTEM == "darwin":
            # macOS asks for permission only on the main thread, and `read` may run on another.
            cv2.VideoCapture(number, cv2.CAP_AVFOUNDATION).release()

    def want_width(self, pixels: int) -> None:
        if pixels != self._wanted_width:
            self._wanted_since = time.perf_counter()
            self._wanted_width = pixels

    def _read(self, start: float, sound: bool) -> Items:
        began = None
        unplugged = False
        width = 0  # of the last frame
        larger: list[Size] = []  # the modes to try next
        while not self._reads.closed:
            on_trial = bool(larger)
            modes = [*larger, *self._modes]
            larger = []
            capture = open_capture(self._number, modes)
            try:
                while (pixels := _next_pixels(capture)) is not None:
                    if unplugged:
                        self._notify(f"{self.name} is back")
                    unplugged = False
                    image = self._image(pixels)
                    if on_trial and image.resolution[0] < width:
                        break
                    self._modes = modes
                    on_trial = False
                    width = image.resolution[0]
                    if larger := self._larger_modes(image, at_once=began is None):
                        break
                    now = time.perf_counter()
                    began = began or now
                    yield Frame(image, now - began, 1 / RATE)
                opened = capture.isOpened()
            finally:
                capture.release()
            if larger or on_trial:
                continue  # in a larger mode; or in the old one, if the other gave no frame or a smaller one
            if began is None:
                raise AsciicamError(discovery.diagnose(self._number, opened))
            if not self._reconnect:
                raise AsciicamError(f"{self.name} was unplugged; plug it in and start again")
            unplugged = True
            self._notify(f"{self.name} was unplugged; waiting for it to return")
            time.sleep(RETRY_SECONDS)

    def _image(self, pixels: Array) -> CameraImage:
        """A mode of another shape is cut about its centre, as most cameras make their narrow modes."""
        height, width = pixels.shape[:2]
        self._shown = self._shown or (width, height)
        kept_width, kept_height = cut_to(self._shown, (width, height))
        left = (width - kept_width) // 2
        top = (height - kept_height) // 2
        kept = pixels[top : top + kept_height, left : left + kept_width]
        return CameraImage(cv2.cvtColor(kept, cv2.COLOR_BGR2RGB), self._shown)

    def _larger_modes(self, image: CameraImage, at_once: bool) -> list[Size]:
        """Those to try now, if any. None is tried twice."""
        settled = at_once or time.perf_counter() - self._wanted_since > SETTLE_SECONDS
        if not settled or self._wanted_width <= image.resolution[0]:
            return []
        modes = larger_modes(image.resolution, image.size, self._wanted_width)
        untried = [mode for mode in modes if mode not in self._tried]
        self._tried.update(untried)
        return untried


def _next_pixels(capture: cv2.VideoCapture) -> Array | None:
    """None if the camera gives no more. A failed read on Windows still returns an image, of whatever was in memory."""
    for _ in range(MAX_FAILED_READS):
        if not _grab_newest(capture):
            break
        succeeded, pixels = capture.retrieve()
        if succeeded:
            return pixels
    return None


def _grab_newest(capture: cv2.VideoCapture) -> bool:
    """A frame that comes with no wait has been lying in the driver's buffer."""
    for _ in range(MAX_STALE_FRAMES):
        asked = time.perf_counter()
        if not capture.grab():
            return False
        if time.perf_counter() - asked > NO_WAIT_SECONDS:
            break
    return True
