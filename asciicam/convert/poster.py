"""The one frame that stands for a video. Its first is often black, or a title."""

from collections.abc import Generator
from contextlib import closing

from asciicam.render.temporal.exposure import quantiles
from asciicam.sources.source import Frame, Items, Source

PLACES = (0.3, 0.5, 0.15, 0.7, 0.85, 0)  # shares of the duration, in the order that they are tried
SEARCH_SECONDS = 20  # of what cannot be sought
LIVE_SEARCH_SECONDS = 1  # in which a camera finds its exposure
THUMBNAIL = 64, 36
LIVELY = 25  # levels between the darkest quarter of a picture and the lightest; a fade or a title card has fewer


class Poster(Source):
    """The first of the frames tried that shows something, or else the one that shows most."""

    def __init__(self, source: Source) -> None:
        self.name = source.name
        self.subtitles = source.subtitles
        most = -1.0
        with closing(_candidates(source)) as frames:
            for frame in frames:
                if (spread := _spread(frame)) > most:
                    most = spread
                    self.frame = frame
                if spread >= LIVELY:
                    break

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        yield self.frame


def _candidates(source: Source) -> Generator[Frame]:
    if source.seekable and source.duration:
        reads = [(share * source.duration, 0.0) for share in PLACES]
    else:
        reads = [(0, LIVE_SEARCH_SECONDS if source.live else SEARCH_SECONDS)]
    for start, until in reads:
        with closing(source.read(start)) as items:
            for frame in items:
                assert isinstance(frame, Frame)
                yield frame
                if frame.time >= until:
                    break


def _spread(frame: Frame) -> float:
    """Or a drawing's bold strokes, which take less than a quarter."""
    luma = frame.image.planes(THUMBNAIL, None).luma
    dark, light = quantiles(luma, 0.25, 0.75)
    return max(light - dark, float(luma.std()) / 2)
