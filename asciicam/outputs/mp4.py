"""H.264 and AAC in an MP4, as browsers and chat apps want it, with the source's own frame times."""

from contextlib import suppress
from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from asciicam.arrays import Array
from asciicam.outputs import raster
from asciicam.outputs.base import Writer
from asciicam.render.frame import TextFrame
from asciicam.sources.base import SAMPLE_RATE, Sound

TICKS_PER_SECOND = 90_000
TIME_BASE = Fraction(1, TICKS_PER_SECOND)
NOMINAL_FRAME_RATE = 30  # the encoder asks for one, but each frame has its own time
# Without B-frames packets stay in order, so uneven frame times need no guessed durations.
VIDEO_OPTIONS = {"preset": "superfast", "crf": "23", "bf": "0"}
AUDIO_OPTIONS = {"aac_coder": "fast"}
MAX_DRIFT = SAMPLE_RATE // 50  # samples by which sound may be off its time before it is padded or cut


class Mp4Writer(Writer):
    """The first frame sets the size. Later ones of another size are fitted into it."""

    _container: av.container.OutputContainer | None = None
    _samples_written = 0
    _last_pts = -1

    def add_sound(self, sound: Sound) -> None:
        if not (self.frames and self.has_sound):
            return
        gap = round(sound.time * SAMPLE_RATE) - self._samples_written
        samples = sound.samples
        if gap > MAX_DRIFT:
            for remaining in range(gap, 0, -SAMPLE_RATE):
                self._encode_sound(np.zeros((min(remaining, SAMPLE_RATE), 2), np.int16))
        elif gap < -MAX_DRIFT:
            overlap = -gap
            samples = samples[overlap:]
        if len(samples):
            self._encode_sound(samples)

    def _write_frame(self, frame: TextFrame, time: float) -> None:
        if not self.frames:
            self._open(frame)
        codec = self._video.codec_context
        pixels = raster.letterboxed(frame, (codec.width, codec.height))
        planes: Array = cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420)
        self._last_pts = max(round(time * TICKS_PER_SECOND), self._last_pts + 1)
        picture = av.VideoFrame.from_ndarray(planes, "yuv420p")
        picture.pts = self._last_pts
        picture.time_base = TIME_BASE
        self._opened.mux(self._video.encode(picture))

    def _finish(self) -> None:
        for packet in self._video.encode(None):
            if packet.pts == self._last_pts:
                packet.duration = max(1, round(self.end * TICKS_PER_SECOND) - self._last_pts)
            self._opened.mux(packet)
        if self.has_sound:
            self._opened.mux(self._audio.encode(None))
        self._opened.close()

    def _release(self) -> None:
        if self._container:
            with suppress(av.FFmpegError):  # still open only after an error, which is the one to report
                self._container.close()

    @property
    def _opened(self) -> av.container.OutputContainer:
        assert self._container, "the first frame opens it"
        return self._container

    def _open(self, first: TextFrame) -> None:
        # By name, because moving the index to the front means reading the file back.
        self._container = av.open(f"file:{self.file.name}", "w", "mp4", options={"movflags": "+faststart"})
        self._video = self._container.add_stream("libx264", NOMINAL_FRAME_RATE, dict(VIDEO_OPTIONS))
        cols, rows = first.size
        cell_width, cell_height = raster.cell_size(first)
        codec = self._video.codec_context
        codec.width = _even(cols * cell_width)
        codec.height = _even(rows * cell_height)
        codec.pix_fmt = "yuv420p"
        codec.time_base = TIME_BASE
        codec.thread_type = "AUTO"
        codec.colorspace = Colorspace.ITU601  # this and the range are what OpenCV converts to
        codec.color_range = ColorRange.MPEG
        if self.has_sound:
            self._audio = self._container.add_stream("aac", SAMPLE_RATE, dict(AUDIO_OPTIONS), layout="stereo")

    def _encode_sound(self, samples: Array) -> None:
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), "s16", "stereo")
        block.sample_rate = SAMPLE_RATE
        block.time_base = Fraction(1, SAMPLE_RATE)
        block.pts = self._samples_written
        self._samples_written += len(samples)
        self._opened.mux(self._audio.encode(block))


def _even(pixels: int) -> int:
    """Chroma has half the resolution."""
    return pixels + pixels % 2
