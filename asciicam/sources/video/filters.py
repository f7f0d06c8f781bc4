"""The jobs that FFmpeg's filters do for us."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

import av
import numpy as np
from av import VideoFrame
from av.filter import Graph

from asciicam.sources.video.scaling import Orientation


class Decoded(NamedTuple):
    frame: VideoFrame
    time: float
    duration: float
    pixel_aspect: float


def orientation_of(frame: VideoFrame) -> Orientation:
    """From its display matrix, since `frame.rotation` would hide mirroring.

    Nothing else may look at a frame's side data: PyAV then frees the name of an ICC profile twice, and crashes.
    """
    graph = _graph(frame, "sidedata", "mode=delete:type=ICC_PROFILE")
    graph.vpush(frame)
    matrix = graph.vpull().side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    (a, b), (c, d) = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].tolist()
    if abs(b) > abs(a):
        return Orientation(transpose=True, flip_x=c < 0, flip_y=b < 0)
    return Orientation(flip_x=a < 0, flip_y=d < 0)


def has_icc_profile(frame: VideoFrame) -> bool:
    graph = _graph(frame, "sidedata", "mode=select:type=ICC_PROFILE")
    graph.vpush(frame)
    try:
        graph.vpull()
    except BlockingIOError:
        return False
    return True


class Deinterlacer:
    """Gives one frame for each, a frame late. It costs nothing until a frame is flagged as interlaced."""

    def __init__(self, every_frame: bool) -> None:
        """`every_frame` is for a stream that is flagged as a whole."""
        self._every_frame = every_frame
        self._graph: Graph | None = None
        self._waiting: deque[Decoded] = deque()

    def push(self, decoded: Decoded) -> list[Decoded]:
        frame = decoded.frame
        ready = self.flush() if self._waiting and _layout(self._waiting[-1].frame) != _layout(frame) else []
        if self._graph is None:
            if not (self._every_frame or frame.interlaced_frame):
                return [*ready, decoded]
            which = "all" if self._every_frame else "interlaced"
            try:
                self._graph = _graph(frame, "bwdif", f"mode=send_frame:deint={which}")
            except av.FFmpegError:  # it has too few lines for the filter
                return [*ready, decoded]
        self._waiting.append(decoded)
        self._graph.vpush(frame)
        return ready + self._pull(self._graph)

    def flush(self) -> list[Decoded]:
        graph = self._graph
        if graph is None:
            return []
        self._graph = None
        graph.vpush(None)
        ready = self._pull(graph)
        self._waiting.clear()
        return ready

    def _pull(self, graph: Graph) -> list[Decoded]:
        ready = []
        with suppress(BlockingIOError, EOFError):
            while self._waiting:
                frame = graph.vpull()
                ready.append(self._waiting.popleft()._replace(frame=frame))
        return ready


def _layout(frame: VideoFrame) -> str:
    """As the arguments of FFmpeg's `buffer` filter, which would refuse some colour spaces that files state."""
    return f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/1000"


def _graph(frame: VideoFrame, name: str, arguments: str) -> Graph:
    graph = Graph()
    graph.threads = 1  # the decoder and the renderer have the cores
    graph.link_nodes(graph.add("buffer", _layout(frame)), graph.add(name, arguments), graph.add("buffersink"))
    graph.configure()
    return graph
