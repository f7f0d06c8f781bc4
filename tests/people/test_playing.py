"""Following and cutting out in a player, the viewer and the widget."""

import asyncio
import threading

import pytest
from PIL import Image
from textual.app import App

from asciicam import Renderer
from asciicam.errors import NoNetworks
from asciicam.image import ArrayImage
from asciicam.people import download
from asciicam.sources.picture.picture import StillSource
from asciicam.ui.zoom import Zoom
from asciicam.widget import AsciiVideo
from tests.support.media import opened, write_clip
from tests.support.person import marks, person, room
from tests.support.playing import player_of, started
from tests.support.scripted import until

pytestmark = pytest.mark.usefixtures("networks")


def player_of_photo(**settings):
    return player_of(StillSource(ArrayImage(person()), "photo"), Renderer(80, **settings), (80, 22))


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(person()).save(path := tmp_path / "photo.png")
    return path


def test_nothing_is_shown_while_the_networks_are_fetched(monkeypatch):
    arrived = threading.Event()

    def ensure(notify, progress=lambda _: None):
        progress(0.5)
        arrived.wait()

    monkeypatch.setattr(download, "ensure", ensure)
    monkeypatch.setattr(download, "missing", lambda: not arrived.is_set())
    with started(player_of_photo(cutout=True)) as player:
        until(lambda: player.lookout.fetched == 0.5)
        assert not marks(player.latest.text).any()
        arrived.set()
        until(lambda: marks(player.latest.text).any())


def test_a_failed_fetch_is_said_once_hides_the_room_and_is_tried_again_by_the_key(monkeypatch):
    def ensure(*_):
        raise NoNetworks("no way")

    with monkeypatch.context() as patched:
        patched.setattr(download, "ensure", ensure)
        patched.setattr(download, "missing", lambda: True)
        player = started(player_of_photo(cutout=True))
        until(lambda: player.said)
        player.adjust(detail=1)
        until(lambda: player.latest.renderer.detail)
    with player:
        assert player.said == ["no way"] and not marks(player.latest.text).any()
        player.adjust(cutout=False)
        until(lambda: not player.latest.renderer.cutout)
        player.adjust(cutout=True)
        until(lambda: player.latest.renderer.cutout and marks(player.latest.text).any())


def test_a_seek_into_an_empty_room_shows_nothing(tmp_path):
    clip = write_clip(tmp_path / "leaving.mp4", [person()] * 25 + [room()] * 25)
    player = player_of(opened(clip), Renderer(80, style="glow", cutout=True), (80, 22))
    shown = []
    player.sinks.append(lambda rendered: shown.append((rendered.frame.time, marks(rendered.text).any())))
    player.toggle_pause()
    with started(player):
        player.seek(1.5)
        until(lambda: shown and shown[-1][0] > 1)
    assert all(is_marked == (time < 1) for time, is_marked in shown)


def test_a_move_by_hand_starts_from_the_followed_view_and_stays():
    with started(player_of_photo(follow=True)) as player:
        followed = player.latest.framing
        Zoom(player).pan(0.25, 0)
        until(lambda: not player.latest.is_following)
        panned = player.latest.framing
        assert panned.pixels == pytest.approx(followed.pixels)
        assert panned.view.left == pytest.approx(followed.view.left + (followed.view.right - followed.view.left) / 4)


def test_the_keys_follow_and_cut_out(terminal, photo, networks):
    viewer = terminal(photo, "--style", "lines", env={download.VARIABLE: str(networks)}).until("59x22")
    viewer.type("pb")
    expected = Renderer(80, max_rows=22, follow=True, cutout=True).render(person()).text.splitlines()
    viewer.until("follow  cutout").until(lambda: viewer.picture == expected)
    viewer.type("Z")
    viewer.until("by hand")
    viewer.type("p")
    viewer.until("follow  cutout").until(lambda: viewer.picture == expected)
    viewer.type("pb")
    assert viewer.until("59x22").finish() == 0


def test_the_viewer_lives_on_without_the_networks_and_says_why(terminal, photo, tmp_path):
    viewer = terminal(photo, "--cutout", env={download.VARIABLE: str(tmp_path)}).until(download.VARIABLE)
    assert not "".join(viewer.picture).strip()
    viewer.type("b")
    viewer.until(lambda: "".join(viewer.picture).strip())
    assert viewer.finish() == 1 and viewer.restored


def test_the_widget_follows_and_cuts_out(photo):
    async def run():
        app = App()
        async with app.run_test(size=(80, 22)) as pilot:
            await app.mount(video := AsciiVideo(photo, follow=True, cutout=True))
            while video.frame is None and video.error is None:
                await pilot.pause(0.02)
            return video.frame

    assert asyncio.run(run()).text == Renderer(80, max_rows=22, follow=True, cutout=True).render(person()).text
