"""H.264 and AAC in an MP4, as browsers and chat apps want it, with the source's own frame times."""

from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from asciicam.arrays import Array
from asciicam.outputs import raster
from asciicam.outputs.base import THEMES, Writer
from asciicam.render.frame import TextFrame
from asciicam.sources.base import SAMPLE_RATE, Sound

TICKS = 90_000  # a second
SLIP = SAMPLE_RATE // 50  # sound may be this many samples off its time before it is padded or cut


class Mp4Writer(Writer):
    """The first frame sets the size. Later ones of another size are fitted into it."""

    _container: av.container.OutputContainer | None = None
    _samples = 0
    _last_pts = -1

    def add_frame(self, frame: TextFrame, time: float) -> None:
        container = self._container or self._open(frame)
        width, height = self._video.codec_context.width, self._video.codec_context.height
        pixels = raster.rasterise(frame, raster.cell_size(frame, (width, height)))[:height, :width]
        top, left = (height - pixels.shape[0]) // 2, (width - pixels.shape[1]) // 2
        borders = top, height - pixels.shape[0] - top, left, width - pixels.shape[1] - left
        pixels = cv2.copyMakeBorder(pixels, *borders, cv2.BORDER_CONSTANT, value=THEMES[frame.background][0])
        planes: Array = cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, "yuv420p")
        picture.pts = self._last_pts = max(round(time * TICKS), self._last_pts + 1)
        picture.time_base = Fraction(1, TICKS)
        container.mux(self._video.encode(picture))

    def add_sound(self, sound: Sound) -> None:
        if self._container is None or not self.has_sound:
            return
        early = self._samples - round(sound.time * SAMPLE_RATE)
        for silence in range(-early if early < -SLIP else 0, 0, -SAMPLE_RATE):
            self._encode(self._container, np.zeros((min(silence, SAMPLE_RATE), 2), np.int16))
        if len(samples := sound.samples[early if early > SLIP else 0 :]):
            self._encode(self._container, samples)

    def finish(self, end: float) -> None:
        if self._container is None:
            return
        with self._container:
            for packet in self._video.encode(None):
                if packet.pts == self._last_pts:
                    packet.duration = max(1, round(end * TICKS) - self._last_pts)
                self._container.mux(packet)
            if self.has_sound:
                self._container.mux(self._audio.encode(None))

    def _open(self, frame: TextFrame) -> av.container.OutputContainer:
        # By name, because moving the index to the front means reading the file back.
        self._container = av.open(f"file:{self.file.name}", "w", "mp4", options={"movflags": "+faststart"})
        # Without B-frames packets stay in order, so uneven frame times need no guessed durations.
        self._video = self._container.add_stream("libx264", 30, {"preset": "superfast", "crf": "23", "bf": "0"})
        width, height = (cells * pixels for cells, pixels in zip(frame.size, raster.cell_size(frame), strict=True))
        codec = self._video.codec_context
        codec.width, codec.height, codec.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
        codec.time_base, codec.thread_type = Fraction(1, TICKS), "AUTO"
        codec.colorspace, codec.color_range = Colorspace.ITU601, ColorRange.MPEG  # what OpenCV converts to
        if self.has_sound:
            self._audio = self._container.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="stereo")
        return self._container

    def _encode(self, container: av.container.OutputContainer, samples: Array) -> None:
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), "s16", "stereo")
        block.sample_rate, block.pts, block.time_base = SAMPLE_RATE, self._samples, Fraction(1, SAMPLE_RATE)
        self._samples += len(samples)
        container.mux(self._audio.encode(block))
