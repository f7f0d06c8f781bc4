"""The clips that are timed, made once from one source so that every size shows the same motion."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image
from skimage import data

from asciicam.arrays import Array, Size
from trainer.storage import RUNS


class Footage:
    def __init__(self, source: Path | None, seated: Path | None = None) -> None:
        self.seated = seated  # a clip of a person before a fixed camera
        self._source = source
        self.folder = (
            RUNS / "footage" / (hashlib.sha256(source.read_bytes()).hexdigest()[:8] if source else "generated")
        )
        self.folder.mkdir(parents=True, exist_ok=True)

    def frames(self, size: Size, count: int) -> Iterator[Array]:
        """RGB. A short source starts over."""
        endless = itertools.chain.from_iterable(self._once() for _ in itertools.count())
        return (cv2.resize(frame, size, interpolation=cv2.INTER_CUBIC) for frame in itertools.islice(endless, count))

    def restless(self, size: Size, count: int) -> Iterator[Array]:
        """The worst case: every other frame is upside down, so that every cell changes."""
        return (frame[:: (-1) ** index].copy() for index, frame in enumerate(self.frames(size, count)))

    def clip(self, size: Size, rate: int, seconds: float) -> Path:
        return self._encoded(f"{size[1]}p{rate}-{seconds}.mp4", self.frames(size, round(rate * seconds)), size, rate)

    def grainy_clip(self) -> Path:
        """1080p at a camera's bit rate, which an enlarged source lacks the detail for."""
        grain = np.random.default_rng(0).normal(0, 3, (1200, 1920, 1)).astype(np.int16)
        frames = (
            (frame + grain[index * 37 % 120 :][:1080]).clip(0, 255).astype(np.uint8)
            for index, frame in enumerate(self.frames((1920, 1080), 600))
        )
        return self._encoded("grainy.mp4", frames, (1920, 1080), 30)

    def noisy_still(self) -> Path:
        """One frame with an indoor camera's noise, stored without loss."""
        [still], rng = self.frames((640, 480), 1), np.random.default_rng(0)
        frames = ((still + rng.normal(0, 5, (480, 640, 1))).clip(0, 255).astype(np.uint8) for _ in range(300))
        return self._encoded("noisy.avi", frames, (640, 480), 30, "utvideo")

    def photo(self) -> Path:
        """50 megapixels."""
        if not (path := self.folder / "photo.jpg").exists():
            Image.fromarray(next(self.frames((8660, 5774), 1))).save(path, quality=92)
        return path

    def _once(self) -> Iterator[Array]:
        if self._source:
            with av.open(str(self._source)) as container:
                yield from (frame.to_ndarray(format="rgb24") for frame in container.decode(video=0))
            return
        photo = data.coffee()
        for phase in np.linspace(0, 2 * np.pi, 240, endpoint=False):
            view: Array = cv2.getRotationMatrix2D((300, 200), 12 * np.sin(phase), 2.8 + 0.5 * np.cos(2 * phase))
            view[:, 2] += (340 + 150 * np.sin(3 * phase), 160)
            yield cv2.warpAffine(photo, view, (1280, 720), borderMode=cv2.BORDER_REFLECT)

    def _encoded(self, name: str, frames: Iterable[Array], size: Size, rate: int, codec: str = "libx264") -> Path:
        if not (path := self.folder / name).exists():
            with av.open(draft := path.with_stem("draft"), "w") as output:
                stream = output.add_stream(
                    codec, rate, {"preset": "veryfast", "crf": "20"} if codec == "libx264" else {}
                )
                assert isinstance(stream, av.VideoStream)
                stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = *size, "yuv420p"
                for frame in frames:
                    output.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
                output.mux(stream.encode())
            draft.rename(path)
        return path
