"""The devices that run a model. No GPU is needed: sessions on the CPU stand in for one, on a pretended clock."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from asciicam import AsciicamError, Renderer
from asciicam.inference import devices, placement
from asciicam.render.catalogue import MODELS, open_network
from tests.support.media import disc

COMPACT = MODELS / "compact-lines.onnx"


CLOCK = SimpleNamespace(now=0.0, perf_counter=lambda: CLOCK.now)


class StandIn(devices.BoundSession):
    def __init__(self, model):
        super().__init__(devices.on_cpu(model).runtime, "CUDA", 4096, one_shape=True)
        self.batches, self.broken, self.delay = [], False, 0

    def _run(self, inputs, output):
        if self.broken:
            raise RuntimeError("the device was lost")
        self.batches.append(len(inputs["tiles"]))
        CLOCK.now += self.delay
        return super()._run(inputs, output)


@pytest.fixture
def with_gpu(monkeypatch, tmp_path):
    """A renderer on a machine with one stand-in GPU, beside which the CPU is slow."""

    def make(device="auto", style="shaded", **traits):
        model = MODELS / f"compact-{style}.onnx"
        gpu, on_cpu = StandIn(model.read_bytes()), devices.Session._run

        def slowly(session, inputs, output):
            CLOCK.now += 0.1 * (not isinstance(session, StandIn))
            return on_cpu(session, inputs, output)

        monkeypatch.setattr(placement, "time", CLOCK)
        vars(gpu).update(traits)
        monkeypatch.setattr(devices, "GPUS", {"CUDA": lambda _: gpu})
        monkeypatch.setattr(devices.Session, "_run", slowly)
        return Renderer(style=style, model=shutil.copy(model, tmp_path), device=device), gpu

    return make


def test_cuda_gets_one_batch_of_one_shape_for_each_frame(with_gpu):
    renderer, gpu = with_gpu()
    on_cpu = replace(renderer, device="cpu")
    assert renderer.network.device == "CUDA"
    gpu.batches.clear()
    for x in (100, 130, 300):
        assert renderer.render(disc(x)).text == on_cpu.render(disc(x)).text
    assert gpu.batches == [100 * 38] * 3


def test_renderers_on_several_threads_can_share_a_gpu(with_gpu):
    renderer, _ = with_gpu()
    assert renderer.network.device == "CUDA"

    def frames(x):
        return {replace(renderer).render(disc(x)).text for _ in range(25)}

    places, opencv_threads = (100, 160, 220, 280), cv2.getNumThreads()
    with ThreadPoolExecutor(len(places)) as pool:
        assert list(pool.map(frames, places)) == [{replace(renderer).render(disc(x)).text} for x in places]
    assert cv2.getNumThreads() == opencv_threads


def test_auto_starts_no_gpu_for_lines_by_a_small_network(with_gpu):
    renderer, gpu = with_gpu(style="lines")
    assert renderer.network.device == "CPU" and not gpu.batches
    assert replace(renderer, device="gpu").network.device == "CUDA"


def test_a_small_network_does_not_wait_for_a_second_gpu_to_start(with_gpu):
    renderer, _ = with_gpu()
    started = []
    devices.GPUS["WebGPU"] = started.append
    assert renderer.network.device == "CUDA" and not started
    assert "CUDA is fast enough" in renderer.network.placement.passed_over["WebGPU"]


@pytest.mark.parametrize(("traits", "reason"), [({"software": True}, "software"), ({"delay": 0.5}, "slower")])
def test_auto_passes_over_a_gpu_that_would_not_help(with_gpu, traits, reason):
    renderer, _ = with_gpu(**traits)
    assert renderer.network.device == "CPU" and reason in renderer.network.placement.passed_over["CUDA"]
    assert replace(renderer, device="gpu").network.device == "CUDA"


def test_auto_goes_on_on_the_cpu_when_the_gpu_fails_and_says_so(with_gpu):
    renderer, gpu = with_gpu()
    renderer.render(disc(100))
    gpu.broken = True
    assert renderer.render(disc(200)).text.strip()
    assert renderer.network.device == "CPU" and "the device was lost" in renderer.notices[0]


def test_asking_for_a_gpu_that_is_not_there_says_what_to_install(monkeypatch):
    def missing(_):
        raise devices.UnusableGpu("install the extra")

    monkeypatch.setattr(devices, "GPUS", dict.fromkeys(devices.GPUS, missing))
    with pytest.raises(AsciicamError, match=r"no usable GPU.*CUDA: install the extra"):
        open_network(COMPACT, "gpu")


@pytest.mark.parametrize("name", ["compact", "inception"])
def test_half_precision_leaves_the_glyphs_alone(tmp_path, name):
    half = tmp_path / "half.onnx"
    half.write_bytes(devices.to_half_precision((MODELS / f"{name}-lines.onnx").read_bytes()))
    full, halved = (Renderer(30, model=model, device="cpu").render(disc()).glyphs for model in (name, half))
    assert np.mean(full == halved) >= 0.99
