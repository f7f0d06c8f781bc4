"""Several inputs, through a pseudo-terminal."""

import subprocess
import threading
from pathlib import Path

import pytest
from PIL import Image

from asciicam import Renderer
from asciicam.outputs.screen import centred
from tests.support import servers
from tests.support.films import write_film
from tests.support.media import disc, frames_of, write_clip


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    Image.fromarray(disc(100)).save(folder / "left.png")
    Image.fromarray(disc(220)).save(folder / "right.png")
    Image.fromarray(disc(50, 100, 100)).save(folder / "small.png")
    write_clip(folder / "short.mp4", [disc()] * 5)
    (folder / "bad.png").write_text("no picture")
    return lambda *names: [folder / name for name in names]


def shows(viewer, picture, **settings):
    expected = centred(Renderer(80, max_rows=22, **settings).render(picture), (80, 22)).text.splitlines()
    viewer.until(lambda: viewer.picture == expected)


def test_stills_wait_videos_go_on_and_settings_carry_over_but_not_the_zoom(terminal, media):
    viewer = terminal(*media("left.png", "short.mp4", "right.png")).until("left.png  1/3").until("59x22")
    viewer.type("<")
    viewer.until("this is the first file").type("fzz")
    viewer.until("zoom").until("1/3").type(">")
    viewer.until("right.png  3/3")
    shows(viewer, disc(220), mirror=True)
    viewer.type("\x1b[46;2;62u")  # `>` under the kitty protocol
    viewer.until("this is the last file").type("<<")
    shows(viewer, disc(100), mirror=True)
    assert viewer.finish() == 0


def test_bad_files_are_reported_once_and_the_rest_go_on(terminal, media):
    files = media("bad.png", "left.png", "gone.png", "small.png", "right.png")
    viewer = terminal(*files, "--crop", "320x240+0+0").until("2/5")
    viewer.type(">")
    viewer.until("5/5").type("<")
    assert viewer.until("2/5").finish() == 1 and viewer.restored
    reports = [line for line in viewer.output.splitlines() if line.startswith(b"asciicam: ")]
    assert len(reports) == 3
    assert all(name in line for name, line in zip((b"bad.png", b"gone.png", b"small.png"), reports, strict=True))


@pytest.mark.parametrize("names", [("bad.png", "gone.png"), ("small.png", "gone.png", "small.png")])
def test_it_ends_if_nothing_can_be_shown(terminal, media, names):
    viewer = terminal(*media(*names), "--crop", "200x200+0+0", "--loop")
    assert viewer.finish(None) == 1 and viewer.restored and b"gone.png" in viewer.output


def test_a_long_message_takes_both_rows_and_shows_where_it_is_cut(terminal, media):
    viewer = terminal(*media("left.png", "small.png"), "--crop", "320x240+0+0", size=(50, 24)).until("1/2").until("x19")
    viewer.type(">")
    viewer.until("100 x 100").until(lambda: "small.png" in viewer.screen.display[-2]).resize(30, 24)
    viewer.until(lambda: viewer.screen.display[-1].rstrip().endswith("…")).type("c")
    viewer.until("2/2")


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    """Their languages come in different orders."""
    folder = tmp_path_factory.mktemp("episodes")

    def episode(number, *languages):
        subtitles = [("srt", [(0, 60, f"{name} words {number}")], {"language": name}) for name in languages]
        return write_film(folder / f"{number}.mkv", 40, subtitles, [(440, {"language": name}) for name in languages])

    return episode(1, "eng", "fra"), episode(2, "fra", "deu", "eng")


def test_picked_tracks_carry_over_an_input_that_lacks_them(terminal, media, episodes):
    viewer = terminal(episodes[0], *media("left.png"), episodes[1], "--mute").until("x22")
    viewer.type("jj#")
    viewer.until("fra words 1").until("sound 2/2: fra").type(">")
    viewer.until("left.png  2/3").type(">")
    viewer.until("fra words 2").type("#")
    viewer.until("sound 2/3: deu").type("jjj<<")
    viewer.until("1.mkv  1/3").type("j")
    viewer.until("subtitles 1/2")  # so they were off


def test_an_input_that_lacks_a_numbered_track_still_plays(terminal, media, episodes):
    viewer = terminal(*media("left.png"), *episodes, "--audio", 3, "--subs", 2, "--mute")
    viewer.until("left.png has no sound tracks; left.png has no subtitle tracks").type(">")
    viewer.until("1.mkv has no sound track 3").until("fra words 1").type(">")
    viewer.until("deu words 2").type("#")
    assert viewer.until("sound 1/3").finish() == 0


def test_an_option_that_cannot_apply_to_a_lone_still_is_a_usage_error(terminal, media):
    assert terminal(*media("left.png"), "--end", 3).finish(None) == 2


def test_a_list_loops_and_nothing_piles_up(terminal, media):
    viewer = (
        terminal(*media("left.png", "short.mp4", "right.png"), "--loop").until("1/3  lines  loop list").until("59x22")
    )

    def held():
        process = Path(f"/proc/{viewer.process.pid}")
        return len(list((process / "task").iterdir())), len(list((process / "fd").iterdir()))

    threads, files = held()
    for _ in range(4):
        viewer.type(">")
        viewer.until("3/3").type(">")
        viewer.until("1/3")
    viewer.type(">" * 30 + "<" * 10)  # faster than they open
    viewer.until("3/3").until(lambda: held()[0] <= threads and held()[1] <= files)


def test_frames_counts_across_files_and_a_recording_ends_with_its_file(terminal, media, tmp_path):
    assert terminal(*media("short.mp4", "short.mp4"), "--loop", "--frames", 12).finish(None) == 0
    viewer = terminal(*media("left.png", "right.png")).until("59x22")
    viewer.type("r")
    viewer.until("REC").type(">")
    viewer.until("2/2").until("saved")
    assert "REC" not in viewer.text and len(list(tmp_path.glob("*.mp4"))) == 1


def test_a_pipe_plays_after_a_file_and_is_read_only_once(terminal, media, tmp_path):
    clip = write_clip(tmp_path / "b.mkv", [disc(220)] * 3)
    with subprocess.Popen(["cat", clip], stdout=subprocess.PIPE) as cat:
        viewer = terminal(*media("left.png"), "-", stdin=cat.stdout).until("1/2").until("59x22")
        viewer.type(">")
        viewer.until("standard input  2/2")
        shows(viewer, frames_of(clip)[0])
        viewer.type("\x1b[C")
        viewer.until("only be played straight through").type("<")
        viewer.until("1/2").type(">")
        viewer.until("can be read only once")


def test_a_url_that_fails_gives_way_even_to_the_input_before_it(terminal, media):
    with servers.http(media("")[0]) as server:
        answer, picture = threading.Event(), media("left.png")[0].read_bytes()
        server.special["/slow"] = lambda web: answer.wait(30) and web.reply_with_range(picture)
        viewer = terminal(f"{server.url}/slow", f"{server.url}/gone").until("opening...")
        viewer.type(">j")
        viewer.until("no subtitles")
        answer.set()
        shows(viewer, disc(100))


def test_a_list_by_url_takes_its_place_among_the_inputs(terminal, media):
    [small] = media("small.png")
    with servers.http(small.parent) as server:
        server.special["/tv"] = lambda handler: handler.reply(200, b"#EXTM3U\ngone.mp4\nshort.mp4\nright.png\nleft.png")
        viewer = terminal(server.url + "/tv", small).until("right.png  3/5")
        viewer.type(">")
        viewer.until("left.png  4/5").type(">")
        assert viewer.until("small.png  5/5").finish() == 1 and b"gone.mp4" in viewer.output
