"""Model files and the devices that run them. No GPU is needed: sessions on the CPU stand in for one."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import onnx
import pytest

from asciicam import AsciicamError, Renderer
from asciicam.convert.notices import RendererNotices
from asciicam.inference import devices
from asciicam.render.catalogue import MODELS, open_network
from tests.support.media import asciicam, disc, fails_with

COMPACT = MODELS / "compact-lines.onnx"


def altered(path, **entries):
    model = onnx.load(COMPACT)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    metadata |= {f"asciicam.{name}": value for name, value in entries.items()}
    onnx.helper.set_model_props(model, {name: value for name, value in metadata.items() if value})
    onnx.save(model, path)
    return path


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ({"format": None}, "no asciicam.format"),
        ({"format": "2"}, "newer"),
        ({"cell": "[6, 8]"}, "but its graph takes"),
        ({"cell": "[4000, 8000]"}, "from 2 to 128"),
        ({"margin": "wide"}, "not a JSON list"),
        ({"characters": '" abc"'}, "but its graph takes"),
        ({"characters": '" \\u001b"'}, "printable ASCII"),
        ({"style": '"[red]"'}, "style must be"),
        ({"style": '"shaded-colour"'}, "tones"),
        ({"style": '"finder"'}, "must take `luma`"),
    ],
)
def test_a_model_that_misdescribes_itself_is_refused(tmp_path, entries, reason):
    with pytest.raises(AsciicamError, match=reason):
        open_network(altered(tmp_path / "model.onnx", **entries), "cpu")


def test_bad_model_files_give_one_line(tmp_path):
    (tmp_path / "junk.onnx").write_text("junk")
    fails_with(asciicam("--demo", "--model", tmp_path / "junk.onnx"), "junk.onnx", "refuses")
    fails_with(asciicam("--demo", "--model", tmp_path / "none.onnx"), "none.onnx", "cannot open")


def test_a_users_model_runs_like_a_shipped_one_in_its_own_style(tmp_path):
    own = shutil.copy(MODELS / "compact-shaded.onnx", tmp_path / "mine.onnx")
    done = asciicam("--demo", "--frames", 1, "--model", own)
    assert (done.stdout, done.stderr) == (asciicam("--demo", "--frames", 1, "--style", "shaded").stdout, "")
    assert "does not draw lines" in asciicam("--demo", "--frames", 1, "--model", own, "--style", "lines").stderr


def test_a_shipped_model_named_by_its_path_brings_no_notice():
    done = asciicam("--demo", "--frames", 1, "--model", COMPACT)
    assert (done.stdout, done.stderr) == (asciicam("--demo", "--frames", 1).stdout, "")


def test_a_folder_is_a_model_with_a_network_for_each_role(tmp_path):
    with pytest.raises(AsciicamError, match="holds no ONNX file"):
        Renderer(model=tmp_path).render(disc())
    shutil.copy(COMPACT, tmp_path / "a.onnx")
    shutil.copy(MODELS / "compact-shaded.onnx", tmp_path / "b.onnx")
    for style, name in (("lines", "a.onnx"), ("shaded", "b.onnx")):
        renderer = Renderer(style=style, model=tmp_path)
        assert (renderer.network.name, renderer.notices) == (str(tmp_path / name), [])
    shutil.copy(COMPACT, tmp_path / "c.onnx")
    with pytest.raises(AsciicamError, match=r"c\.onnx are both for lines"):
        Renderer(model=tmp_path).render(disc())


def test_a_model_is_slow_by_its_work_and_not_by_its_size(tmp_path):
    model = onnx.load(COMPACT)
    model.doc_string = "x" * (4 << 20)
    onnx.save(model, tmp_path / "large.onnx")
    assert not Renderer(model=tmp_path / "large.onnx").slow
    assert Renderer(model="inception", device="cpu").slow


def test_inception_draws_what_compact_draws_and_only_where_something_changed():
    renderer, shares = Renderer(40, model="inception", device="cpu"), []
    frame = renderer.render(disc(), shares.append)
    assert np.mean(frame.glyphs == Renderer(40).render(disc()).glyphs) > 0.95
    assert 0 < max(shares) < 1
    renderer.render(disc(), lambda _: pytest.fail("an unchanged frame reached the network"))
    assert (MODELS / "inception-lines.onnx").stat().st_size < 26e6


class StandIn(devices.BoundSession):
    def __init__(self, model):
        super().__init__(devices.on_cpu(model).runtime, "CUDA", 4096, one_shape=True)
        self.batches, self.broken, self.delay = [], False, 0

    def _run(self, inputs, output):
        if self.broken:
            raise RuntimeError("the device was lost")
        self.batches.append(len(inputs["tiles"]))
        time.sleep(self.delay)
        return super()._run(inputs, output)


@pytest.fixture
def with_gpu(monkeypatch, tmp_path):
    """A renderer on a machine with one stand-in GPU, beside which the CPU is slow."""

    def make(device="auto", style="shaded", **traits):
        model = MODELS / f"compact-{style}.onnx"
        gpu, on_cpu = StandIn(model.read_bytes()), devices.Session._run

        def slowly(session, inputs, output):
            time.sleep(0.1 * (len(inputs.get("tiles", [])) > 1000))
            return on_cpu(session, inputs, output)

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
    (renderer, gpu), said = with_gpu(), []
    renderer.render(disc(100))
    gpu.broken = True
    assert renderer.render(disc(200)).text.strip()
    RendererNotices(said.append).check(renderer)
    assert renderer.network.device == "CPU" and "the device was lost" in said[0]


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
