"""A camera, through OpenCV."""

import time

import cv2

from asciicam.errors import AsciicamError
from asciicam.render.image import ArrayImage
from asciicam.sources import cameras
from asciicam.sources.base import Frame, Items, Notify, Source
from asciicam.sources.readers import Readers

RATE = 30
MODES = [(1920, 1080), (1280, 720), (640, 480), (640, 360), (320, 240)]
WIDEST_RAW = 640  # USB 2 cannot carry larger frames at full rate uncompressed
PIXELS_PER_COLUMN = 4
BACKENDS = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}
RETRY_SECONDS = 0.5
MAX_STALE_FRAMES = 5
NO_WAIT_SECONDS = 0.002


class Camera(Source):
    live = True
    seekable = False

    def __init__(self, number: int, cols: int, notify: Notify, reconnect: bool) -> None:
        self.name = f"camera {number}"
        self._number = number
        self._notify = notify
        self._reconnect = reconnect
        self._readers = Readers(self.name)
        widths = [width for width, _ in MODES]
        enough = min((width for width in widths if width >= cols * PIXELS_PER_COLUMN), default=widths[0])
        self._modes = MODES[widths.index(enough) :]
        if reason := cameras.obstacle(number):
            raise AsciicamError(reason)
        if cameras.SYSTEM == "darwin":
            # macOS asks for permission only on the main thread, and `read` may run on another.
            cv2.VideoCapture(number, cv2.CAP_AVFOUNDATION).release()

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        return self._readers.track(self._read())

    def close(self) -> None:
        self._readers.close()

    def _read(self) -> Items:
        began = None
        unplugged = False
        while not self._readers.closed:
            capture = self._open()
            try:
                while _grab_newest(capture) and (pixels := capture.retrieve()[1]) is not None:
                    if unplugged:
                        self._notify(f"{self.name} is back")
                    now = time.perf_counter()
                    began = began or now
                    unplugged = False
                    yield Frame(ArrayImage(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)), now - began, 1 / RATE)
                opened = capture.isOpened()
            finally:
                capture.release()
            if began is None:
                raise AsciicamError(cameras.diagnose(self._number, opened))
            if not self._reconnect:
                raise AsciicamError(f"{self.name} was unplugged; plug it in and start again")
            unplugged = True
            self._notify(f"{self.name} was unplugged; waiting for it to return")
            time.sleep(RETRY_SECONDS)

    def _open(self) -> cv2.VideoCapture:
        """In the smallest mode that fills the grid, or a smaller one if only that is fast enough."""
        capture = cv2.VideoCapture(self._number, BACKENDS.get(cameras.SYSTEM, cv2.CAP_ANY))
        for width, height in [*self._modes, self._modes[0]]:
            for setting, value in _settings(width, height):
                capture.set(setting, value)
            if not 0 < capture.get(cv2.CAP_PROP_FPS) < RATE - 1:
                break
        return capture


def _settings(width: int, height: int) -> list[tuple[int, int]]:
    """In the order that works: V4L2 resets the rate with each new format, and DirectShow forgets the compression."""
    compression = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))] if width > WIDEST_RAW else []
    size = [(cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)]
    rate = [(cv2.CAP_PROP_FPS, RATE)]
    return rate + size + compression if cameras.SYSTEM == "win32" else compression + size + rate


def _grab_newest(capture: cv2.VideoCapture) -> bool:
    """A frame that comes with no wait has been lying in the driver's buffer."""
    for _ in range(MAX_STALE_FRAMES):
        asked = time.perf_counter()
        if not capture.grab():
            return False
        if time.perf_counter() - asked > NO_WAIT_SECONDS:
            break
    return True
