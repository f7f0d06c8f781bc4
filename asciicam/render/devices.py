"""ONNX Runtime sessions on the CPU, on CUDA and on WebGPU."""

import ctypes
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from typing import Any

import onnxruntime as ort

from asciicam.arrays import Array

ort.disable_telemetry_events()
ort.set_default_logger_severity(4)

CUDA = "CUDAExecutionProvider"
CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",
    "prefer_nhwc": "1",  # the layout of the tensor cores, and a fifth faster
    # These two save nearly a third of the memory, and cost no time.
    "cudnn_conv_use_max_workspace": "0",
    "arena_extend_strategy": "kSameAsRequested",
}
CUDA_BATCH = 1024  # holds the inked cells of most frames at 100 columns; InceptionV3 needs megabytes for each
GPU_VENDORS = {0x1002, 0x1022, 0x106B, 0x10DE, 0x13B5, 0x5143, 0x8086}


class Unavailable(Exception):
    """Why a GPU cannot be used, and what would help."""


class Session:
    """A model on one device."""

    def __init__(self, runtime: Any, device: str, largest_batch: int, software: bool = False) -> None:
        self.runtime, self.device, self.software = runtime, device, software
        self.largest_batch = largest_batch  # in tiles, for a deep network
        self.pads = device.startswith("CUDA")  # cuDNN takes a quarter of a second to plan for each new shape
        self._provider = runtime.get_providers()[0]
        runtime.disable_fallback()  # it would print to standard output, and go on quietly on the CPU

    def run(self, inputs: dict[str, Array]) -> Array:
        glyphs: Array = self.runtime.run(["glyphs"], inputs)[0]
        return glyphs


class BoundSession(Session):
    """Keeps its input buffers on the GPU from frame to frame."""

    _shape: tuple[int, ...] = ()

    def run(self, inputs: dict[str, Array]) -> Array:
        if inputs["tiles"].shape != self._shape:
            self._shape, self._binding = inputs["tiles"].shape, self.runtime.io_binding()
            memory = "cuda" if self._provider == CUDA else "cpu"
            self._buffers = {name: ort.OrtValue.ortvalue_from_numpy(inputs[name].copy(), memory) for name in inputs}
            for name, buffer in self._buffers.items():
                self._binding.bind_ortvalue_input(name, buffer)
            self._binding.bind_output("glyphs", memory)
        for name, buffer in self._buffers.items():
            buffer.update_inplace(inputs[name])
        self.runtime.run_with_iobinding(self._binding)
        glyphs: Array = self._binding.copy_outputs_to_cpu()[0]
        return glyphs


def on_cpu(model: bytes, deep: bool) -> Session:
    options = _options()
    # A small network is done before a second thread has woken up.
    options.intra_op_num_threads = 0 if deep else 1
    return Session(ort.InferenceSession(model, options, ["CPUExecutionProvider"]), "CPU", 32)


def on_cuda(model: bytes) -> Session:
    _load_cuda()
    with _quietly():
        runtime = ort.InferenceSession(model, _options(), [(CUDA, CUDA_OPTIONS)])
    if CUDA not in runtime.get_providers():
        raise Unavailable("CUDA or cuDNN did not load; install asciicam with its `cuda` extra")
    return BoundSession(runtime, "CUDA", CUDA_BATCH)


def on_cuda_in_half_precision(model: bytes) -> Session:
    _load_cuda()
    session = on_cuda(to_half_precision(model))
    session.device = "CUDA fp16"
    return session


def on_webgpu(model: bytes) -> Session:
    adapters = _webgpu_adapters()
    real = [adapter for adapter in adapters if _is_gpu(adapter.device)]
    options = _options()
    options.add_provider_for_devices((real or adapters)[:1], {})
    with _quietly():
        runtime = ort.InferenceSession(model, options)
    if runtime.get_providers()[0] != adapters[0].ep_name:
        raise Unavailable("it found no adapter; install a Vulkan, Metal or Direct3D 12 driver")
    return Session(runtime, "WebGPU" if real else "WebGPU (software)", 256, software=not real)


GPUS: dict[str, Callable[[bytes], Session]] = {
    "CUDA": on_cuda,
    "CUDA fp16": on_cuda_in_half_precision,
    "WebGPU": on_webgpu,
}


def to_half_precision(model: bytes) -> bytes:
    try:
        import onnx
        from onnxruntime.transformers.float16 import convert_float_to_float16
    except ImportError:
        raise Unavailable("install asciicam with its `cuda` extra") from None
    # Eight-bit weights are restored by a Mul, which is done once, on loading, only if it stays in float32.
    graph = convert_float_to_float16(onnx.load_from_string(model), keep_io_types=True, op_block_list=["Mul", "Resize"])
    converted: bytes = graph.SerializeToString()
    return converted


@cache
def _load_cuda() -> None:
    if CUDA not in ort.get_available_providers():
        raise Unavailable("ONNX Runtime has no CUDA build for this system")
    try:
        # This answers in a millisecond; letting ONNX Runtime find out would delay every start.
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        raise Unavailable("no NVIDIA driver; install one, and asciicam with its `cuda` extra") from None
    with _quietly():
        ort.preload_dlls()


def _webgpu_adapters() -> list[Any]:
    try:
        import onnxruntime_ep_webgpu as plugin
    except ImportError:
        raise Unavailable("not installed; install asciicam with its `webgpu` extra") from None
    _register(plugin.get_library_path())
    if adapters := [device for device in ort.get_ep_devices() if device.ep_name == plugin.get_ep_name()]:
        return adapters
    raise Unavailable("it found no GPU")


@cache
def _register(library: str) -> None:
    ort.register_execution_provider_library("webgpu", library)


def _is_gpu(hardware: Any) -> bool:
    """A software Vulkan driver, such as Mesa's lavapipe or SwiftShader, is only the CPU in disguise."""
    return bool(hardware.type == ort.OrtHardwareDeviceType.GPU and hardware.vendor_id in GPU_VENDORS)


def _options() -> Any:
    options = ort.SessionOptions()
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


@contextmanager
def _quietly() -> Iterator[None]:
    """ONNX Runtime prints its complaints to standard output, among the frames."""
    with redirect_stdout(io.StringIO()):
        yield
