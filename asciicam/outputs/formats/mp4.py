"""H.264 and AAC in an MP4, as every decoder takes them."""

import math
from typing import Any, ClassVar

from asciicam.arrays import Size
from asciicam.options import USUAL_FPS
from asciicam.outputs.formats.movie import MovieWriter
from asciicam.sources.source import SAMPLE_RATE

# This preset has no B-frames, so packets stay in order and uneven frame times need no guessed durations.
VIDEO_OPTIONS = {"preset": "ultrafast", "crf": "24"}
AUDIO_OPTIONS = {"aac_coder": "fast"}
# Windows' decoder stops at level 5.1. At this pace, which is level 5's, even noise stays under its bit rate.
MAX_MACROBLOCKS_PER_SECOND = 589_824
MACROBLOCK = 16  # pixels each way
# The most that an index takes.
INDEX_BYTES = 4096
INDEX_BYTES_PER_PACKET = 36


class Mp4Writer(MovieWriter):
    CONTAINER = "mp4"
    FRAGMENTED: ClassVar = {
        "movflags": "empty_moov+default_base_moof+skip_trailer",
        "frag_duration": "1",  # microseconds; `frag_every_frame` gives sound the wrong times
    }
    TICKS_PER_SECOND = 90_000
    PRIMING = 1024  # what AAC puts before the sound; fragments have no place for a time before zero

    @property
    def _level_fps(self) -> int:
        """The rate that decides the level. A source that starts slowly may not stay so."""
        return max(USUAL_FPS, round(self.fps))

    def _allows(self, size: Size) -> bool:
        macroblocks = math.prod(math.ceil(side / MACROBLOCK) for side in size)
        return macroblocks * self._level_fps <= MAX_MACROBLOCKS_PER_SECOND

    def _add_video(self, container: Any) -> Any:
        return container.add_stream("libx264", self._level_fps, dict(VIDEO_OPTIONS))

    def _add_audio(self, container: Any) -> Any:
        return container.add_stream("aac", SAMPLE_RATE, dict(AUDIO_OPTIONS), layout="stereo")

    def _index_options(self, packets: int) -> dict[str, str]:
        return {"moov_size": str(INDEX_BYTES + INDEX_BYTES_PER_PACKET * packets)}  # room for it at the front
