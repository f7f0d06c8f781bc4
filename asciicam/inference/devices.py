"""ONNX Runtime sessions on the CPU, on CUDA and on WebGPU."""

import ctypes
import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import onnxruntime as ort

from asciicam.arrays import Array

ort.disable_telemetry_events()
ort.set_default_logger_severity(4)

CUDA = "CUDAExecutionProvider"
HALF = "CUDA fp16"
CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",
    "prefer_nhwc": "1",  # the layout of the tensor cores, and a fifth faster
    # These two save nearly a third of the memory, and cost no time.
    "cudnn_conv_use_max_workspace": "0",
    "arena_extend_strategy": "kSameAsRequested",
}
# Items in a slow model's batch. InceptionV3 needs megabytes for each.
CPU_BATCH = 32  # short enough to show progress, and to give up soon
WEBGPU_BATCH = 1280  # holds the inked cells of a frame at 120 columns
CUDA_BATCH = 2560  # and at 200
MOST_PADDING = 3  # times the batch that is wanted; within this, the size that has been planned for is kept
CONVERSION_SECONDS = 120
GPU_VENDORS = {0x1002, 0x1022, 0x106B, 0x10DE, 0x13B5, 0x5143, 0x8086}


class UnusableGpu(Exception):
    """Why a GPU cannot be used, and what would help."""


class RunFailed(Exception):
    """A session could not run its model."""


@dataclass(eq=False)
class Session:
    """A model on one device. It may be run from several threads at once."""

    runtime: Any
    label: str  # for users to read
    slow_batch: int  # the most items that a slow model is given at once
    one_shape: bool = False  # its batches should be padded to one size
    software: bool = False  # a GPU driver that runs on the CPU
    _planned: int = 0

    def __post_init__(self) -> None:
        self.runtime.disable_fallback()  # it would print to standard output, and go on quietly on the CPU

    def padded_size(self, wanted: int) -> int:
        """Of batches with up to so many items. The viewer's and a call's share one."""
        if not wanted <= self._planned <= MOST_PADDING * wanted:
            self._planned = wanted
        return self._planned

    def run(self, inputs: dict[str, Array], output: str) -> Array:
        try:
            return self._run(inputs, output)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise RunFailed(gist(error)) from None

    def _run(self, inputs: dict[str, Array], output: str) -> Array:
        result: Array = self.runtime.run([output], inputs)[0]
        return result


class BoundSession(Session):
    """Keeps its buffers on the GPU from run to run, so threads must take turns."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._turn = threading.Lock()
        self._bound_for: object = None

    def _run(self, inputs: dict[str, Array], output: str) -> Array:
        with self._turn:
            signature = (output, [(name, values.shape) for name, values in inputs.items()])
            if signature != self._bound_for:
                self._bind(inputs, output)
                self._bound_for = signature
            for name, buffer in self._buffers.items():
                buffer.update_inplace(inputs[name])
            self.runtime.run_with_iobinding(self._binding)
            result: Array = self._binding.copy_outputs_to_cpu()[0]
            return result.copy()  # where the buffer is the CPU's, the next run would overwrite it

    def _bind(self, inputs: dict[str, Array], output: str) -> None:
        memory = "cuda" if CUDA in self.runtime.get_providers() else "cpu"
        self._binding = self.runtime.io_binding()
        self._buffers = {name: ort.OrtValue.ortvalue_from_numpy(inputs[name].copy(), memory) for name in inputs}
        for name, buffer in self._buffers.items():
            self._binding.bind_ortvalue_input(name, buffer)
        self._binding.bind_output(output, memory)


def on_cpu(model: bytes, all_cores: bool = False) -> Session:
    options = _options()
    options.intra_op_num_threads = 0 if all_cores else 1
    return Session(ort.InferenceSession(model, options, ["CPUExecutionProvider"]), "CPU", CPU_BATCH)


def on_cuda(model: bytes) -> Session:
    _load_cuda()
    with _quietly():
        runtime = ort.InferenceSession(model, _options(), [(CUDA, CUDA_OPTIONS)])
    if CUDA not in runtime.get_providers():
        raise UnusableGpu("CUDA or cuDNN did not load; install asciicam with its `cuda` extra")
    # cuDNN takes a quarter of a second to plan for each new shape.
    return BoundSession(runtime, "CUDA", CUDA_BATCH, one_shape=True)


def on_cuda_in_half_precision(model: bytes) -> Session:
    _load_cuda()
    session = on_cuda(to_half_precision(model))
    session.label = HALF
    return session


def on_webgpu(model: bytes) -> Session:
    adapters = _webgpu_adapters()
    real = [adapter for adapter in adapters if _is_gpu(adapter.device)]
    options = _options()
    options.add_provider_for_devices((real or adapters)[:1], {})
    with _quietly():
        runtime = ort.InferenceSession(model, options)
    if runtime.get_providers()[0] != adapters[0].ep_name:
        raise UnusableGpu("it found no adapter; install a Vulkan, Metal or Direct3D 12 driver")
    if real:
        return Session(runtime, "WebGPU", WEBGPU_BATCH)
    return Session(runtime, "WebGPU (software)", CPU_BATCH, software=True)


GPUS: dict[str, Callable[[bytes], Session]] = {
    "CUDA": on_cuda,
    HALF: on_cuda_in_half_precision,
    "WebGPU": on_webgpu,
}


def likeliest_first(slow: bool) -> list[tuple[str, Callable[[bytes], Session]]]:
    """Only a slow model gains enough from half precision to repay the conversion."""
    return sorted(GPUS.items(), key=lambda gpu: not (slow and gpu[0] == HALF))


def has_gpu() -> bool:
    """Whether there is one that an installed extra can drive. It loads no model."""
    with suppress(UnusableGpu):
        if _has_cuda_extra():
            _load_cuda()
            return True
    with suppress(UnusableGpu):
        return any(_is_gpu(adapter.device) for adapter in _webgpu_adapters())
    return False


def has_gpu_extra() -> bool:
    """It loads nothing."""
    return _has_cuda_extra() or find_spec("onnxruntime_ep_webgpu") is not None


def _has_cuda_extra() -> bool:
    return find_spec("nvidia") is not None and find_spec("nvidia.cudnn") is not None


def to_half_precision(model: bytes) -> bytes:
    """In another process, since importing onnx holds Python's lock for a second, and would freeze the picture."""
    from asciicam.isolation import Aborted, isolated

    if find_spec("onnx") is None:
        raise UnusableGpu("install asciicam with its `cuda` extra")
    try:
        return isolated(partial(_halved, model), CONVERSION_SECONDS)
    except Aborted:
        raise UnusableGpu("the model could not be converted to half precision") from None


def _halved(model: bytes) -> bytes:
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    # Eight-bit weights are restored by a Mul, which is done once, on loading, only if it stays in float32.
    graph = convert_float_to_float16(onnx.load_from_string(model), keep_io_types=True, op_block_list=["Mul", "Resize"])
    converted: bytes = graph.SerializeToString()
    return converted


def gist(error: Exception) -> str:
    """ONNX Runtime's message, without its source lines and codes."""
    return " ".join(str(error).rpartition(" : ")[2].split())[:160].rstrip(".")


@cache
def _load_cuda() -> None:
    if CUDA not in ort.get_available_providers():
        raise UnusableGpu("ONNX Runtime has no CUDA build for this system")
    try:
        # This answers in a millisecond; letting ONNX Runtime find out would delay every start.
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        raise UnusableGpu("no NVIDIA driver; install one, and asciicam with its `cuda` extra") from None
    with _quietly():
        ort.preload_dlls()


def _webgpu_adapters() -> list[Any]:
    try:
        import onnxruntime_ep_webgpu as plugin
    except ImportError:
        raise UnusableGpu("not installed; install asciicam with its `webgpu` extra") from None
    _register(plugin.get_library_path())
    if adapters := [device for device in ort.get_ep_devices() if device.ep_name == plugin.get_ep_name()]:
        return adapters
    raise UnusableGpu("it found no GPU")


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
