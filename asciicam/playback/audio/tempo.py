"""Sound made faster or slower at the same pitch."""

import av
import av.filter
import numpy as np

from asciicam.arrays import Array
from asciicam.sources.source import SAMPLE_RATE

# The speeds that one atempo filter is good for. Beyond them two share the work.
MIN_SPEED = 0.5
MAX_SPEED = 2


class Tempo:
    def __init__(self, speed: float) -> None:
        self._graph = av.filter.Graph()
        self._graph.threads = 1  # or each run would leave a pool of them to the garbage collector
        source = self._graph.add("abuffer", f"sample_rate={SAMPLE_RATE}:sample_fmt=s16:channel_layout=stereo")
        steps = [speed] if MIN_SPEED <= speed <= MAX_SPEED else [speed**0.5] * 2
        filters = [self._graph.add("atempo", str(step)) for step in steps]
        self._graph.link_nodes(source, *filters, self._graph.add("abuffersink")).configure()

    def stretch(self, samples: Array) -> Array:
        """What is ready so far; the filter keeps a little back."""
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), "s16", "stereo")
        block.sample_rate = SAMPLE_RATE
        self._graph.push(block)
        ready = [samples[:0]]
        try:
            while True:
                ready.append(self._graph.pull().to_ndarray().reshape(-1, 2))
        except av.error.BlockingIOError:
            return np.concatenate(ready)
