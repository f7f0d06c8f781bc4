"""A picture and its sound that come as two files, as video sites serve them."""

import math
from collections.abc import Generator
from contextlib import closing, suppress

import av

from asciicam.errors import AsciicamError, Notify
from asciicam.sources.closing import ReleasingSource
from asciicam.sources.source import SOUND_LEAD, Items, Sound
from asciicam.sources.tracks import Track
from asciicam.sources.video.container import Opener
from asciicam.sources.video.interleave import SoundDecoder
from asciicam.sources.video.timestamps import Timed
from asciicam.sources.video.video import VideoSource

RUN_UP_SECONDS = 1  # a decoder needs the packets before the first that is heard
SAME_CLOCK_SECONDS = 1  # two files that begin closer than this were cut from one, and keep its timestamps


class PairedSource(ReleasingSource):
    has_sound = True
    sound_tracks = (Track("the site's"),)
    sound_track = 0

    def __init__(self, picture: VideoSource, sound: Opener, notify: Notify) -> None:
        """Takes both over."""
        super().__init__(picture.name, notify, self._release)
        self.duration = picture.duration
        self.live = picture.live
        self.seekable = picture.seekable and sound.repeatable
        self._picture = picture
        self._sound = sound

    def _release(self) -> None:
        self._picture.close()
        self._sound.close()

    def _read(self, start: float, sound: bool) -> Items:
        heard = -math.inf if sound else math.inf  # up to this time
        with closing(self._picture.read(start)) as frames, closing(self._sounds(start)) as sounds:
            for frame in frames:
                while heard < max(start, frame.time) + SOUND_LEAD and (ahead := next(sounds, None)):
                    heard = ahead.end
                    yield ahead
                yield frame
            if self.seekable:
                self.duration = self._picture.duration
            if sound:
                yield from sounds

    def _sounds(self, start: float) -> Generator[Sound]:
        with closing(self._sound.open()) as container, container.explained():
            whole = container.input
            if not whole.streams.audio:
                raise AsciicamError(f"{self.name} has no sound where the site says that it is; try --mute")
            origin = (whole.start_time or 0) / av.time_base
            if abs(origin - self._picture.origin) < SAME_CLOCK_SECONDS:
                origin = self._picture.origin
            if start > RUN_UP_SECONDS:
                with suppress(av.FFmpegError):  # then it is read up to there
                    whole.seek(int((origin + start - RUN_UP_SECONDS) * av.time_base))
            decoder = SoundDecoder()
            for packet in whole.demux(whole.streams.audio[0]):
                decoded = decoder.decode(Timed(packet, None, None, 0.0, -origin))
                yield from (sound for sound in decoded if sound.end > start)
            if container.failure:
                raise container.failure
        if decoder.damaged_packets:
            self._notify(f"{self.name} is damaged: skipped some of its sound")
