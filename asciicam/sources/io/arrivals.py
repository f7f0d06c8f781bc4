"""Receiving a live stream on a thread of its own, to know when its bytes came however late they are read."""

import queue
import threading
import time
from collections import deque
from contextlib import closing, suppress

from asciicam.sources.io.content import CHUNK_BYTES, Content
from asciicam.threads import spawn

MAX_WAITING_CHUNKS = 1024  # up to 64 MB; beyond that the sender has to wait
MAX_REMEMBERED_CHUNKS = 10_000  # more than FFmpeg reads before it gives its first packet


class TimedContent(Content):
    def __init__(self, inner: Content) -> None:
        self.name = inner.name
        self._waiting: queue.Queue[tuple[bytes, float] | Exception] = queue.Queue(MAX_WAITING_CHUNKS)
        self._arrivals: deque[tuple[int, float]] = deque(maxlen=MAX_REMEMBERED_CHUNKS)  # each chunk's end, and time
        self._chunk = b""  # what is left of the one being read
        self._ended = False
        self._closed = threading.Event()
        spawn(lambda: self._receive(inner), "receiver")

    def read_at(self, position: int, count: int) -> bytes:
        if not self._chunk and not self._ended:
            arrival = self._waiting.get()
            if isinstance(arrival, Exception):
                self._ended = True
                raise arrival
            self._chunk, arrived = arrival
            self._ended = not self._chunk
            self._arrivals.append((position + len(self._chunk), arrived))
        data = self._chunk[:count]
        self._chunk = self._chunk[count:]
        return data

    def arrival(self, position: int) -> float:
        """When a byte that has been read came in, in seconds. Positions are asked for in order."""
        while len(self._arrivals) > 1 and self._arrivals[0][0] <= position:
            self._arrivals.popleft()
        return self._arrivals[0][1]

    def close(self) -> None:
        self._closed.set()
        with suppress(queue.Empty):
            self._waiting.get_nowait()  # the thread may be waiting for room

    def _receive(self, inner: Content) -> None:
        position = 0
        held_up = 0.0  # time spent waiting for room, which is no gap in the stream
        with closing(inner):
            while not self._closed.is_set():
                try:
                    chunk = inner.read_at(position, CHUNK_BYTES)
                except Exception as error:
                    self._waiting.put(error)
                    return
                arrived = time.perf_counter()
                full = self._waiting.full()
                self._waiting.put((chunk, arrived - held_up))
                if full:
                    held_up += time.perf_counter() - arrived
                if not chunk:
                    return
                position += len(chunk)
