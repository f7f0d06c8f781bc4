"""VP9 and Opus in a WebM."""

from typing import Any, ClassVar

from asciicam.outputs.formats.movie import MovieWriter
from asciicam.sources.source import SAMPLE_RATE

VIDEO_OPTIONS = {"deadline": "realtime", "cpu-used": "8", "crf": "36", "b": "0", "lag-in-frames": "0", "g": "150"}
AUDIO_OPTIONS = {"b": "128k"}


class WebmWriter(MovieWriter):
    CONTAINER = "webm"
    FRAGMENTED: ClassVar = {"live": "1", "cluster_size_limit": "0"}
    TICKS_PER_SECOND = 1000

    def _add_video(self, container: Any) -> Any:
        return container.add_stream("libvpx-vp9", self.fps, dict(VIDEO_OPTIONS))

    def _add_audio(self, container: Any) -> Any:
        return container.add_stream("libopus", SAMPLE_RATE, dict(AUDIO_OPTIONS), layout="stereo")

    def _copy_track(self, track: Any, container: Any) -> Any:
        """A template would lose the rate, without which the file does not say how long its last frame lasts."""
        return self._video_track(container) if track.type == "video" else super()._copy_track(track, container)

    def _index_options(self, packets: int) -> dict[str, str]:
        return {}
