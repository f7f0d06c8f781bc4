"""The system's sound output, through miniaudio."""

import ctypes
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from asciicam.arrays import Array
from asciicam.sources.source import SAMPLE_RATE

# The device's buffer. miniaudio's default of 200 ms would make pausing and muting lag.
PERIOD_SECONDS = 0.02
PERIODS = 3

type Fill = Callable[[int], Array]  # gives that many samples
# Inside its block a device calls `fill` from its own thread. It gives the seconds until those samples are heard,
# and raises OSError if there is no device.
type OutputDevice = Callable[[Fill], AbstractContextManager[float]]


@contextmanager
def system_device(fill: Fill) -> Iterator[float]:
    import miniaudio

    def feed() -> Generator[bytes, int]:
        count = yield b""
        while True:
            count = yield fill(count).tobytes()

    samples = feed()
    next(samples)
    with ExitStack() as stack:
        try:
            with _alsa_silenced():
                device = miniaudio.PlaybackDevice(
                    sample_rate=SAMPLE_RATE,
                    buffersize_msec=round(1000 * PERIOD_SECONDS),
                    callback_periods=PERIODS,
                    backends=[backend for backend in miniaudio.Backend if backend is not miniaudio.Backend.NULL],
                    app_name="asciicam",
                )
                stack.enter_context(device).start(samples)
        except miniaudio.MiniaudioError as error:
            raise OSError(error) from None
        yield PERIOD_SECONDS * (PERIODS - 1)


@contextmanager
def _alsa_silenced() -> Iterator[None]:
    """On this thread only. ALSA writes each device that it fails to open on standard error, over any interface."""
    try:
        set_handler = ctypes.CDLL("libasound.so.2").snd_lib_error_set_local
    except OSError, AttributeError:  # this system has no ALSA
        set_handler = None
    if set_handler is None:
        yield
        return
    set_handler.argtypes = [ctypes.c_void_p]
    set_handler.restype = ctypes.c_void_p
    ignore = ctypes.CFUNCTYPE(None)(lambda: None)
    before = set_handler(ignore)
    try:
        yield
    finally:
        set_handler(before)
