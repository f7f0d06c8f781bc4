"""Which model a player draws with. A copy of the compact network stands in for InceptionV3, and the CPU for a GPU."""

import os
import shutil
import threading
import time

import pytest

from asciicam import Renderer
from asciicam.image import ArrayImage
from asciicam.inference import devices, model
from asciicam.playback import understudy
from asciicam.render import catalogue
from asciicam.sources.source import Frame
from tests.support.media import disc
from tests.support.playing import player_of, started
from tests.support.scripted import Scripted, until

PERIOD = 0.1
DISCS = [ArrayImage(disc(x)) for x in (100, 200)]


class Moving(Scripted):
    def _items(self):
        return (Frame(DISCS[index % 2], index * PERIOD, PERIOD) for index in range(6000))


class Device:
    def __init__(self):
        self.delay, self.broken, self.batches = 0, False, []
        self.started = threading.Event()
        self.started.set()

    def session(self, graph, label, batch):
        session = devices.Session(on_cpu(graph).runtime, label, batch, one_shape=label != "CPU")

        def run(inputs, output):
            if self.broken:
                raise RuntimeError("the device was lost")
            time.sleep(self.delay)
            self.batches.append(len(inputs["tiles"]))
            return devices.Session._run(session, inputs, output)

        session._run = run
        return session


on_cpu = devices.on_cpu


@pytest.fixture
def deep(monkeypatch, tmp_path):
    """A network that is slow on the CPU, under InceptionV3's name."""
    for path in catalogue.MODELS.glob("compact-*.onnx"):
        shutil.copy(path, tmp_path)
    graph = (tmp_path / "compact-lines.onnx").read_bytes() + b"\x32\x04deep"  # with a doc string
    (tmp_path / "inception-lines.onnx").write_bytes(graph)
    cpu = Device()
    cpu.delay = PERIOD

    def session(loaded, all_cores=False):
        return cpu.session(loaded, "CPU", 16) if loaded == graph else on_cpu(loaded)

    monkeypatch.setattr(model, "SPEED_TRIES", 3)
    monkeypatch.setattr(catalogue, "MODELS", tmp_path)
    monkeypatch.setattr(catalogue, "is_large", lambda name: name == "inception")
    monkeypatch.setattr(devices, "on_cpu", session)
    monkeypatch.setattr(devices, "GPUS", {})
    monkeypatch.setattr(devices, "has_gpu_extra", lambda: False)
    return cpu


@pytest.fixture
def gpu(deep, monkeypatch):
    device = Device()

    def start(graph):
        device.started.wait()
        return device.session(graph, "CUDA", devices.CUDA_BATCH)

    monkeypatch.setattr(devices, "GPUS", {"CUDA": start})
    monkeypatch.setattr(devices, "has_gpu_extra", lambda: True)
    monkeypatch.setattr(devices, "has_gpu", lambda: True)
    return device


def playing(**options):
    player = player_of(Moving(), Renderer(80, device=options.pop("device", "auto")), area=(80, 24), **options)
    player.drawn_by = []
    player.sinks.append(lambda rendered: player.drawn_by.append(os.fspath(rendered.renderer.model)))
    return started(player)


def goes_on_with(player, name, frames=3):
    until(lambda: player.drawn_by[-1:] == [name])
    count = len(player.drawn_by)
    until(lambda: len(player.drawn_by) >= count + frames)
    return set(player.drawn_by[count:]) == {name}


def test_auto_plays_on_while_the_gpu_loads_and_then_gives_it_one_batch_a_frame(gpu):
    gpu.started.clear()
    with playing(auto_model=True) as player:
        assert goes_on_with(player, "compact")
        gpu.started.set()
        assert goes_on_with(player, "inception")
        player.toggle_pause()
        assert (player.model, player.latest.renderer.network.device, player.said) == ("inception", "CUDA", [])
    frames = player.drawn_by.count("inception")
    assert frames < gpu.batches.count(gpu.batches[-1]) <= frames + understudy.REHEARSALS + 1


def test_a_software_adapter_is_not_rehearsed(gpu):
    renderer = Renderer(model="inception", device="gpu")
    renderer.network.placement.session.software = True
    gpu.batches.clear()
    assert not understudy.keeps_up(renderer, 1000, PERIOD, needs_gpu=True) and not gpu.batches


def test_a_slow_first_frame_is_not_held_against_the_gpu(gpu):
    delays = [2 * PERIOD]
    player = player_of(Moving(), Renderer(80), area=(80, 24), auto_model=True)
    player.sinks.append(lambda _: time.sleep(delays.pop() if delays else 0))
    with started(player):
        until(lambda: player.model == "inception")
    assert not delays and not player.said


def test_auto_leaves_styles_without_lines_to_the_compact_networks(gpu):
    with playing(auto_model=True) as player:
        assert goes_on_with(player, "inception")
        player.adjust(style="shaded")
        assert goes_on_with(player, "compact")
        player.adjust(style="glow")
        assert goes_on_with(player, "inception") and not player.said
        player.adjust(model="compact")
        assert goes_on_with(player, "compact")


@pytest.mark.parametrize(("fault", "said"), [({"broken": True}, "was lost"), ({"delay": 1.2 * PERIOD}, "keep up")])
def test_the_compact_network_takes_over_from_a_gpu_that_fails_or_falls_behind(gpu, fault, said):
    with playing(auto_model=True) as player:
        assert goes_on_with(player, "inception")
        vars(gpu).update(fault)
        assert goes_on_with(player, "compact") and said in player.said[0]


@pytest.mark.parametrize("fault", [{"broken": True}, {"delay": 1.2 * PERIOD}])
def test_auto_never_begins_with_such_a_gpu(gpu, fault):
    vars(gpu).update(fault)
    with playing(auto_model=True) as player:
        until(lambda: player.understudy.is_trying)
        until(lambda: not player.understudy.is_trying)
        assert goes_on_with(player, "compact")
        assert set(player.drawn_by) == {"compact"} and not player.said


@pytest.mark.parametrize("device", ["auto", "cpu"])
def test_auto_loads_nothing_without_a_gpu(deep, monkeypatch, device):
    monkeypatch.setattr(devices, "has_gpu_extra", lambda: device == "cpu")
    monkeypatch.setattr(understudy, "in_background", None)
    with playing(auto_model=True, device=device) as player:
        assert goes_on_with(player, "compact") and not deep.batches


def test_a_network_that_cannot_keep_up_draws_only_the_paused_frame(deep):
    with playing() as player:
        player.adjust(model="inception")
        until(lambda: player.said)
        assert goes_on_with(player, "compact") and set(player.drawn_by) == {"compact"}
        assert player.said == ["inception cannot keep up, so it draws only when you pause"]
        player.toggle_pause()
        until(lambda: player.update() or player.drawn_by[-1] == "inception")
        paused_at = player.latest.frame.time
        player.step(1)
        until(lambda: player.latest.frame.time > paused_at and player.latest.renderer.model == "inception")
        assert player.drawn_by[-2:] == ["compact", "inception"]
        player.toggle_pause()
        assert goes_on_with(player, "compact") and len(player.said) == 1
