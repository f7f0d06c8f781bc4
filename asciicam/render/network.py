"""A model file, checked and running on the best device."""

import math
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.options import Device, ModelStyle
from asciicam.render import devices
from asciicam.render.devices import Session
from asciicam.render.metadata import Metadata

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, and beside it in a checkout.
MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
SHIPPED = ("compact", "inception")
MAX_MODEL_BYTES = 512 << 20
DEEP_BYTES = 1 << 20  # a larger model is slow enough to need short batches, threads and a progress bar
LARGEST_BATCH_BYTES = 64 << 20
AGREEMENT = 0.99  # a GPU must choose the CPU's glyph this often


class Network:
    """Tiles in, indices into `metadata.characters` out."""

    def __init__(self, path: Path, device: Device = "auto") -> None:
        self.name = path.stem.partition("-")[0] if path.parent == MODELS else str(path)
        self._wanted = device
        self.passed_over: dict[str, str] = {}  # why each GPU is not in use
        self.failure: str | None = None  # of a GPU that was in use
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise AsciicamError(f"cannot use the model {path}: it is over the limit of {MAX_MODEL_BYTES >> 20} MB")
        model = path.read_bytes()
        self.deep = len(model) > DEEP_BYTES
        try:
            self._session = self._cpu = devices.on_cpu(model, self.deep)
            self.metadata = Metadata.decode(self._cpu.runtime.get_modelmeta().custom_metadata_map)
            self._check_graph()
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            reason = error if isinstance(error, ValueError) else f"ONNX Runtime refuses it ({_gist(error)})"
            advice = "make one with `python -m trainer export-onnx`"
            raise AsciicamError(f"cannot use the model {path}: {reason}; {advice}") from None
        if device == "auto" and not self.deep and self.metadata.style == "lines":
            # Few cells hold a line, and a small network is done with those before a GPU would answer.
            self.passed_over["a GPU"] = "for lines it is no faster, and would delay the start"
        elif device != "cpu":
            self._choose_device(model)

    @property
    def device(self) -> str:
        """Where it really runs."""
        return self._session.device

    def classify(self, tiles: Array, allowed: Array, cells: int, progress: Callable[[float], None]) -> Array:
        """The best `allowed` character for each tile. `cells` is the most that a frame of this grid can ask."""
        try:
            return self._run(self._session, tiles, allowed, cells, progress)
        except _DeviceFailed as failure:
            if self._session is self._cpu or self._wanted == "gpu":
                raise AsciicamError(f"the network failed on {self.device}: {failure}") from None
            self.failure = f"{self.device} failed ({failure}), so the CPU has taken over"
            self._session = self._cpu
            return self.classify(tiles, allowed, cells, progress)

    @property
    def resizes(self) -> bool:
        """Whether the graph takes tiles of any size."""
        [tiles] = (port for port in self._cpu.runtime.get_inputs() if port.name == "tiles")
        return not isinstance(tiles.shape[-1], int)

    def logits(self, tiles: Array) -> Array:
        scores: Array = self._cpu.runtime.run(["logits"], {"tiles": tiles, "allowed": self._everything()})[0]
        return scores

    def _run(
        self, session: Session, tiles: Array, allowed: Array, cells: int, progress: Callable[[float], None]
    ) -> Array:
        limit = session.largest_batch if self.deep else LARGEST_BATCH_BYTES // tiles[0].size
        glyphs = np.empty(len(tiles), np.intp)
        for start in range(0, len(tiles), limit):
            progress(start / len(tiles))
            batch = tiles[start : start + limit]
            padding = min(cells, limit) - len(batch) if session.pads else 0
            padded = np.pad(batch, ((0, padding), (0, 0), (0, 0))) if padding > 0 else batch
            try:
                glyphs[start : start + limit] = session.run({"tiles": padded, "allowed": allowed})[: len(batch)]
            except Exception as error:
                raise _DeviceFailed(_gist(error)) from None
        if not 0 <= glyphs.min() <= glyphs.max() < len(allowed):
            raise _DeviceFailed("it chose a character that its metadata does not list")
        return glyphs

    def _check_graph(self) -> None:
        inputs = {port.name: port for port in self._cpu.runtime.get_inputs()}
        if set(inputs) != {"tiles", "allowed"} or "glyphs" not in [o.name for o in self._cpu.runtime.get_outputs()]:
            raise ValueError("its graph must take `tiles` and `allowed`, and give `glyphs`")
        shape, count = self.metadata.geometry.tile_shape, len(self.metadata.characters)
        for name, described in (("tiles", shape), ("allowed", (count,))):
            taken = inputs[name].shape[-len(described) :]
            if any(isinstance(size, int) and size != wanted for size, wanted in zip(taken, described, strict=False)):
                raise ValueError(
                    f"its metadata describes {name} of shape {described}, but its graph takes {tuple(taken)}"
                )
        try:
            self._run(self._cpu, np.zeros((2, *shape), np.uint8), self._everything(), 2, lambda _: None)
        except _DeviceFailed as failure:
            raise ValueError(f"its graph does not run as its metadata describes ({failure})") from None

    def _choose_device(self, model: bytes) -> None:
        """Race the GPUs against the CPU, on about a frame's worth of tiles. A small network takes the first winner."""
        seconds: dict[Session, float] = {}

        def fastest() -> Session:
            return min(seconds, key=seconds.__getitem__, default=self._cpu)

        for name, start in devices.GPUS.items():
            if not self.deep and fastest() is not self._cpu:
                self.passed_over[name] = f"it would only delay the start, since {fastest().device} is fast enough"
                continue
            try:
                session = start(model)
                if session.software and self._wanted == "auto":
                    raise devices.Unavailable("its only adapter is software, which is no faster than the CPU")
                if session.software:
                    seconds[session] = math.inf  # a trial would take minutes to say the same
                    continue
                if self._cpu not in seconds:
                    expected, seconds[self._cpu] = self._trial(self._cpu)
                glyphs, taken = self._trial(session)
                if (agreement := np.mean(glyphs == expected)) < AGREEMENT:
                    raise devices.Unavailable(f"it chose the CPU's glyph for only {agreement:.0%} of cells")
                seconds[session] = taken
            except Exception as error:
                self.passed_over[name] = _gist(error)
        if self._wanted == "gpu":
            seconds.pop(self._cpu, None)
            if not seconds:
                reasons = "; ".join(f"{name}: {self.passed_over[name]}" for name in ("CUDA", "WebGPU"))
                raise AsciicamError(f"no usable GPU ({reasons}); or use --device cpu")
        self._session = fastest()
        for slower in seconds.keys() - {self._session, self._cpu}:
            self.passed_over[slower.device] = f"it is slower than {self.device} for this network"

    def _trial(self, session: Session) -> tuple[Array, float]:
        """The glyphs for some random strokes, and the time of the second run, after the planning."""
        rng = np.random.default_rng(0)
        shape = self.metadata.geometry.tile_shape
        tiles = np.zeros((128 if self.deep else 2048, *shape), np.uint8)
        for tile, (start, end) in zip(tiles, rng.integers(shape[::-1], size=(len(tiles), 2, 2)).tolist(), strict=True):
            cv2.line(tile, start, end, (255,))
        for _ in range(2):
            started = time.perf_counter()
            glyphs = self._run(session, tiles, self._everything(), len(tiles), lambda _: None)
        return glyphs, time.perf_counter() - started

    def _everything(self) -> Array:
        return np.ones(len(self.metadata.characters), np.float32)


class _DeviceFailed(Exception):
    """Kept apart from whatever a progress callback raises."""


def load(model: str, style: ModelStyle, device: Device) -> Network:
    """The network of `model` that draws that style, or the compact one if it has none."""
    if model not in SHIPPED:
        network = open_model(Path(model), device)
        # A one-colour network can draw in colour, but a colour one has no tones without it.
        if network.metadata.style in (style, style.removesuffix("-colour")):
            return network
    elif (path := MODELS / f"{model}-{style}.onnx").exists():
        return open_model(path, device)
    return open_model(MODELS / f"compact-{style}.onnx", device)


def open_model(path: Path, device: Device) -> Network:
    """Loaded once, until the file changes."""
    try:
        return _cached(path, device, path.stat().st_mtime_ns)
    except OSError as error:
        advice = f"give an ONNX file or one of {', '.join(SHIPPED)}"
        raise AsciicamError(f"cannot open the model {path}: {error.strerror}; {advice}") from None


@lru_cache(maxsize=8)
def _cached(path: Path, device: Device, version: int) -> Network:
    return Network(path, device)


def _gist(error: Exception) -> str:
    return " ".join(str(error).rpartition(" : ")[2].split())[:160].rstrip(".")
