"""The real command, in a pseudo-terminal."""

import random
import re
import signal
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from asciicam import Renderer
from asciicam.outputs.screen import centred
from asciicam.ui import keys
from tests.support import servers
from tests.support.media import disc, frames_of, numbered, write_clip


@pytest.fixture
def photo(tmp_path_factory):
    Image.fromarray(disc()).save(path := tmp_path_factory.mktemp("media") / "[red]disc.png")
    return path


def wait_for_picture(viewer, cols, **settings):
    area = viewer.screen.columns, viewer.screen.lines - 2
    expected = centred(Renderer(cols, **settings).render(disc()), area).text.splitlines()
    viewer.until(lambda: viewer.picture == expected)


def test_the_picture_is_centred_and_follows_keys_overlays_and_resizes(terminal, photo):
    viewer = terminal(photo).until("[red]disc.png").until("59x22 · compact · CPU")
    wait_for_picture(viewer, 59)
    for typed, cols, settings in [
        ("-", 54, {}),
        ("--=", 50, {}),
        ("\x1b[57399;;48u", 59, {}),  # the keypad under the kitty protocol: 0, then -, then - - +, then =
        ("\x1b[57412;;45u", 54, {}),
        ("\x1b[57412;129;45u\x1b[57412u\x1b[57413;129;43u", 50, {}),
        ("\x1b[57415;;61u", 55, {}),
        ("0tt", 59, {"style": "comic"}),
        ("t", 59, {"style": "shaded"}),
        ("t", 59, {"style": "painted"}),
        ("t\x1b[A", 59, {"detail": 1}),
    ]:
        viewer.type(typed)
        wait_for_picture(viewer, cols, **settings)
    viewer.type("\x1b[B?")
    viewer.until("╯").type("ttt")
    shaded = centred(Renderer(59, "shaded").render(disc()), (80, 22)).text.splitlines()
    viewer.until("disc.png  shaded").until(lambda: viewer.picture[0] == shaded[0])
    viewer.until(lambda: "fit the terminal" in viewer.text and "╯" in viewer.picture[-1])
    viewer.type("tt?")
    wait_for_picture(viewer, 59)
    viewer.resize(1, 1)
    viewer.resize(500, 150)
    wait_for_picture(viewer, 395)
    viewer.resize(40, 30)
    wait_for_picture(viewer, 40)
    viewer.type("e")
    assert viewer.until(lambda: re.search("[⠁-⣿]", viewer.text)).finish() == 0


def test_a_change_to_the_status_line_does_not_resend_the_picture(terminal, photo):
    viewer = terminal(photo, "--style", "shaded")
    wait_for_picture(viewer, 59, style="shaded")
    sizes = []
    for key, shown in [("j", "no subtitles"), ("#", "no sound")] * 3:  # Textual lays out several times as it starts
        sent = len(viewer.output)
        viewer.type(key)
        sizes.append(len(viewer.until(shown).output) - sent)
    assert min(sizes) < 1500


def test_too_many_columns_shrink_and_the_status_line_says_so(terminal, photo):
    terminal(photo, "--cols", 300).until("59x22 (300 won't fit)")


def test_a_narrow_status_line_leaves_whole_facts_out(terminal, photo):
    viewer = terminal(photo, "--tint", "green", size=(44, 24)).until("compact")
    assert viewer.screen.display[-2].endswith(" · compact ")


def test_a_name_that_is_cut_short_says_so(terminal, photo, tmp_path):
    (long := tmp_path / f"{'long ' * 20}.png").write_bytes(photo.read_bytes())
    assert re.match(r" long long [long ]+… ", terminal(long).until("compact").screen.display[-2])


def test_a_video_plays_to_its_end_and_the_timeline_can_be_clicked(terminal, clip):
    viewer = terminal(clip).until("fps").until("end")
    viewer.type("\x1b[57416;;44u")  # the keypad's comma
    viewer.until("paused").type("\x1b[<0;8;24M\x1b[<0;8;24m")
    viewer.until(" 0:00 ").type("]l")
    viewer.until("1.25x  loop")


@pytest.mark.parametrize(
    ("how", "status"),
    [("q", 0), ("\x03", 130), ("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129), ("SIGQUIT", 131)],
)
def test_leaving_restores_the_terminal_and_completes_a_recording(terminal, tmp_path, how, status):
    viewer = terminal("--demo").until("fps")
    viewer.type("r")
    assert viewer.until("REC").finish(getattr(signal, how, how)) == status and viewer.restored
    [recording] = tmp_path.iterdir()
    assert frames_of(recording, notify=pytest.fail) and recording.name.encode() in viewer.output


@pytest.mark.parametrize(("typed", "tracks"), [("r", 0), ("mr", 1)])
def test_a_recording_under_mute_has_no_sound_track(terminal, beeps, tmp_path, typed, tracks):
    viewer = terminal(beeps, "--mute", "--loop").until("fps")
    viewer.type(typed)
    viewer.until("REC").until(lambda: list(tmp_path.iterdir()))
    assert viewer.finish() == 0
    with av.open(next(tmp_path.iterdir())) as recording:
        assert len(recording.streams.audio) == tracks


def test_a_recording_of_one_picture_has_the_sound_under_it(terminal, tmp_path, tmp_path_factory):
    tone = (9000 * np.sin(np.arange(48000 * 4) / 9)).astype(np.int16)
    viewer = terminal(write_clip(tmp_path_factory.mktemp("media") / "song.mp4", [disc()], sound=tone), "--loop")
    viewer.until("59x22").type("r")
    viewer.until("REC").until(" 0:00 ").until(" 0:03 ")
    assert viewer.finish() == 0
    with av.open(next(tmp_path.iterdir())) as recording:
        assert sum(frame.samples for frame in recording.decode(audio=0) if frame.to_ndarray().max() > 0.1) > 48000


def is_stopped(viewer):
    return ") T " in Path(f"/proc/{viewer.process.pid}/stat").read_text()


def sockets(viewer):
    links = {link.resolve().name for link in Path(f"/proc/{viewer.process.pid}/fd").iterdir()}
    tcp = {f"socket:[{row.split()[9]}]" for row in Path("/proc/net/tcp").read_text().splitlines()[1:]}
    return links & tcp


def test_ctrl_z_lets_go_of_a_live_stream_until_fg(terminal):
    with servers.rtsp(numbered) as server:
        viewer = terminal(f"{server.url}/live").until("fps")
        assert sockets(viewer)
        viewer.type("\x1a")
        viewer.until(lambda: is_stopped(viewer))
        assert not sockets(viewer)
        sent = len(viewer.output)
        viewer.process.send_signal(signal.SIGCONT)
        viewer.until(lambda: b"fps" in viewer.output[sent:] and server.sent > 3 and sockets(viewer))
        assert viewer.finish() == 0


def test_ctrl_z_gives_the_terminal_back_until_fg(terminal, photo):
    viewer = terminal(photo)
    wait_for_picture(viewer, 59)
    viewer.type("\x1a")
    viewer.until(lambda: viewer.restored and is_stopped(viewer))
    viewer.screen.reset()
    viewer.process.send_signal(signal.SIGCONT)
    wait_for_picture(viewer, 59)
    assert viewer.finish() == 0 and viewer.restored


@pytest.mark.parametrize(
    "broken", ["render.renderer.Renderer.render", "outputs.screen.Screen.update", "ui.widgets.bars.HintBar.describe"]
)
def test_a_bug_of_ours_restores_the_terminal(terminal, broken):
    patch = f"from unittest import mock; mock.patch('asciicam.{broken}', side_effect=KeyError('oops')).start()"
    script = f"{patch}; from asciicam import cli; cli.main()"
    viewer = terminal("--demo", script=script)
    assert viewer.finish(None) == 1 and viewer.restored and b"oops" in viewer.output


def test_late_answers_are_adopted_and_press_no_keys(terminal, photo, tmp_path):
    viewer = terminal(photo, "--style", "shaded").until("59x22")
    assert b"\x1b]11;?" in viewer.output
    viewer.type("\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[6;25;10t")
    wait_for_picture(viewer, 74, style="shaded", background="light", cell_aspect=2.5)
    assert viewer.finish() == 0 and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("env", "present", "absent"),
    [
        ({}, rb"\[38;2;", rb"[\[;]48;"),
        ({"COLORTERM": ""}, rb"\[38;5;", rb"38;2;"),
        ({"COLORTERM": "", "TERM": "xterm"}, rb"\[9\dm|\[22;37m", rb"38;[25];"),
        ({"COLORTERM": "", "TERM": "xterm", "XTERM_VERSION": "XTerm(379)"}, rb"\[38;2;", rb"38;5;"),
        ({"COLORTERM": "", "WT_SESSION": "1"}, rb"\[38;2;", rb"38;5;"),
        ({"COLORTERM": "", "TERM": "screen-256color", "XTERM_VERSION": "XTerm(379)"}, rb"\[38;5;", rb"38;2;"),
        ({"NO_COLOR": "1"}, rb"compact", rb"[\[;](3[0-8]|9[0-7])(;[\d;]*)?m"),
        ({"LC_ALL": "C"}, rb"\| compact", rb"[\x80-\xff]"),
    ],
)
def test_it_uses_what_the_terminal_has(terminal, env, present, absent):
    viewer = terminal("--demo", "--style", "lines", env=env).until("fps")
    viewer.type("?e")
    viewer.until("next network").until("edges")
    assert re.search(present, viewer.output) and not re.search(absent, viewer.output)


def test_a_dumb_terminal_gets_plain_text(terminal, photo):
    viewer = terminal(photo, env={"TERM": "dumb"})
    assert viewer.finish(None) == 0 and b"\x1b" not in viewer.output and b"_" in viewer.output


def test_s_saves_under_fresh_names_and_shows_them(terminal, photo, tmp_path):
    viewer = terminal(photo).until("59x22")
    viewer.type("ss")
    viewer.until(lambda: len(list(tmp_path.glob("asciicam-*[0-9].???"))) == 4).until("saved asciicam-")
    assert {path.read_text() for path in tmp_path.glob("*.txt")} == {Renderer(59).render(disc()).text}


def test_held_down_keys(terminal, clip):
    viewer = terminal(clip).until("fps")
    for key in ["-", "+", "\x1b[C", "\x1b[D", ",", ".", "t", "]"]:
        viewer.type(key * 60)
        viewer.read()
    assert viewer.until("4x").finish() == 0


def test_any_keys_leave_it_alive(terminal, clip, networks):
    named = ["\x1b[" + code for code in ("A", "B", "C", "D", "1;2A", "1;2B", "1;2C", "1;2D", "5~", "6~", "H")]
    # `n` would keep the test waiting for a deep network.
    typed = [*named, *"+-zZw0tpbugcefhsr ,.[]<>lm/*j#?"] * 4
    random.Random(0).shuffle(typed)
    viewer = terminal(clip, env={"ASCIICAM_MODELS": str(networks)}).until("fps")
    for key in typed:
        viewer.type(key)
        viewer.read()
    assert viewer.finish() == 0 and viewer.restored


def test_every_key_has_a_place_in_the_help(terminal, photo):
    viewer = terminal(photo).until("t style  + - size  c colour  s save  ? help  q quit")
    viewer.type("?")
    viewer.until("+ -  more, fewer columns").until("q  quit")
    assert all("  ".join(row.legend) in viewer.text for row in keys.PICTURE + keys.PLAYBACK)
    viewer.type("\x1b")
    wait_for_picture(viewer, 59)


def test_frames_ends_it_but_redraws_do_not_count(terminal, clip, photo):
    assert terminal(clip, "--frames", 3).finish(None) == 0
    viewer = terminal(photo, "--frames", 2).until("59x22")
    for cols in (54, 50):
        viewer.type("-")
        wait_for_picture(viewer, cols)
    assert viewer.process.poll() is None


def test_keys_answer_while_a_deep_network_draws(terminal):
    viewer = terminal("--demo", "--device", "cpu", size=(250, 70)).until("compact")
    viewer.type("n")
    viewer.until("inception cannot keep up").until("inception when paused").until("fps")
    viewer.type(" ")
    viewer.until("drawing").type("n")
    assert viewer.until(lambda: "drawing" not in viewer.text).finish() == 0
