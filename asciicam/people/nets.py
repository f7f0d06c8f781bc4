"""Running MediaPipe's networks in OpenCV."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.errors import NoNetworks, one_line
from asciicam.people import download

DETECTOR_SIDE = 128
LANDMARK_SIDE = 192
MASK_SIZE = 256, 144
# The detector's boxes are offsets from the cells of these grids, so many times over.
ANCHORS = np.vstack(
    [
        (np.indices((side, side))[::-1].reshape(2, -1).T.repeat(times, axis=0) + 0.5) / side
        for side, times in ((16, 2), (8, 6))
    ]
)


class Detection(NamedTuple):
    """In shares of the square that was searched."""

    logit: float
    centre: Array
    side: float
    eyes: Array  # the left one in the picture first


class Nets:
    """For one thread at a time. Each is loaded when it is first run."""

    def __init__(self) -> None:
        self._loaded: dict[str, cv2.dnn.Net] = {}
        self._buffers: dict[str, Array] = {}

    def detect(self, square: Array, least_logit: float) -> list[Detection]:
        """The surest first. One face gives several."""
        logits, boxes = self._run(download.DETECTOR, square, (DETECTOR_SIDE,) * 2, black=-1)
        boxes = boxes.reshape(len(ANCHORS), -1, 2) / DETECTOR_SIDE
        sure = np.flatnonzero(logits > least_logit)
        return [
            Detection(logits[i], ANCHORS[i] + boxes[i, 0], boxes[i, 1].max(), ANCHORS[i] + boxes[i, 2:4])
            for i in sure[np.argsort(-logits[sure], kind="stable")]
        ]

    def landmarks(self, face: Array) -> tuple[float, Array]:
        """The logit that an upright face is there, and its 468 points in pixels: across, down and away."""
        [logit], points = self._run(download.LANDMARKS, face, (LANDMARK_SIDE,) * 2)
        return float(logit), points.reshape(-1, 3)

    def segment(self, picture: Array) -> Array:
        """How likely each pixel is to be a person's."""
        [likelihood] = self._run(download.SEGMENTER, picture, MASK_SIZE)
        return likelihood.reshape(MASK_SIZE[::-1])

    def _run(self, name: str, rgb: Array, size: Size, black: int = 0) -> list[Array]:
        """The outputs, flat and the smallest first, since versions of OpenCV order them differently."""
        try:
            net = self._loaded.get(name) or self._load(name)
            net.setInput(cv2.dnn.blobFromImage(rgb, (1 - black) / 255, size, (255 * black / (black - 1),) * 3))
            return sorted((output.flatten() for output in net.forward(net.getUnconnectedOutLayersNames())), key=len)
        except cv2.error as error:
            raise NoNetworks(f"OpenCV cannot run {name} ({one_line(error.err)[:100]}); update it") from None

    def _load(self, name: str) -> cv2.dnn.Net:
        data = download.read(name)
        if data is None:
            raise NoNetworks(f"{name} is no longer in {download.folder()}; start again")
        # OpenCV may go on reading from the buffer.
        self._buffers[name] = np.frombuffer(data, np.uint8)
        self._loaded[name] = cv2.dnn.readNetFromTFLite(self._buffers[name])
        return self._loaded[name]
