"""A player that the tests own."""

from asciicam import Renderer
from asciicam.playback.now_playing import PlayOptions
from asciicam.playback.player import Player
from asciicam.playback.playlist import Playlist
from asciicam.sources.inputs import Input
from tests.support.scripted import until


def no_device(_):
    raise OSError


def player_of(source, renderer=None, area=(40, 20), **options):
    """Not yet started. What it says is in its `said`."""

    def fail(error):
        raise error

    said = []
    playlist = Playlist([Input("test")], lambda _: source, fail)
    player = Player(playlist, renderer or Renderer(20), said.append, PlayOptions(**{"device": no_device} | options))
    player.said = said
    player.area = area
    return player


def started(player):
    player.start(lambda: None)
    until(lambda: player.update() or player.latest)
    return player
