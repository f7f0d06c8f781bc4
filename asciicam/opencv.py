"""Keeping OpenCV's threads asleep while we draw. On pictures this small they double the CPU time, and save none."""

import threading
from contextlib import ContextDecorator

import cv2


class _OneThread(ContextDecorator):
    """The count belongs to the whole process, so the first to come in sets it and the last to leave puts it back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._callers_count = 1

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._callers_count = cv2.getNumThreads()
                cv2.setNumThreads(1)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside and cv2.getNumThreads() == 1:  # or the caller has set it meanwhile
                cv2.setNumThreads(self._callers_count)


on_one_thread = _OneThread()
