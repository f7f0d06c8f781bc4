"""A picture or an animation as a source."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from PIL.Image import DecompressionBombError
from PIL.ImageFile import ImageFile

from asciicam.errors import AsciicamError, Notify, one_line
from asciicam.image import ArrayImage, Image
from asciicam.render.pillow import ENOUGH_PIXELS
from asciicam.sources import colours, layouts, probe
from asciicam.sources.closing import ReleasingSource
from asciicam.sources.io.content import Content
from asciicam.sources.io.local import open_local
from asciicam.sources.picture import repair
from asciicam.sources.picture.artwork import looks_drawn
from asciicam.sources.picture.decode import (
    HEADER_BYTES,
    Unidentified,
    code_points,
    damaged,
    open_image,
    read_apart,
    read_pixels,
    read_still,
)
from asciicam.sources.picture.photo import Photo, open_jpeg, zoomable
from asciicam.sources.probe import Kind
from asciicam.sources.source import PIXELS_PER_COLUMN, Frame, Items, Source, check_size, from_time, too_large

ANIMATED = ("Gif", "Png", "WebP", "Avif")  # the further frames of other formats are pages or previews
PAGED = ("Tiff", "Heif")
TILED = ("Avif", "Heif")  # of which FFmpeg would show a single tile
# These have valid varieties that Pillow fails on, so a failure does not show that one is damaged.
VARIED = {"Avif": "an AVIF", "Heif": "a HEIF", "Tiff": "a TIFF", "Bmp": "a BMP", "Psd": "a Photoshop"}
# As in browsers, a delay of this much or less stands for the usual one.
NO_DELAY = 0.01
USUAL_DELAY = 0.1


class StillSource(Source):
    still = True

    def __init__(self, image: Image, name: str) -> None:
        self.name = name
        self.image = image
        self._artwork: bool | None = None

    def is_artwork(self, cols: int) -> bool:
        if self._artwork is None:
            self._artwork = looks_drawn(self.image, cols * PIXELS_PER_COLUMN)
        return self._artwork

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        yield Frame(self.image, 0, 1)


class AnimationSource(ReleasingSource):
    """Its duration is known once it has played through: finding out sooner costs as much."""

    def __init__(self, content: Content, kind: Kind, loops: bool, release: Callable[[], None], notify: Notify) -> None:
        super().__init__(content.name, notify, release)
        self.loops = loops
        self._content = content
        self._kind = kind

    def _read(self, start: float, sound: bool) -> Items:
        return from_time(self._frames(), start)

    def _frames(self) -> Iterator[Frame]:
        picture = open_image(self._content, self._kind)
        time = 0.0
        # An APNG may begin with a stand-in for programs that cannot play it.
        for index in itertools.count(1 if picture.info.get("default_image") else 0):
            try:
                picture.seek(index)
                check_size(self.name, *picture.size)
                image = read_pixels(picture, self._content)
            except EOFError:
                break
            except AsciicamError:
                raise
            except Exception as error:  # Pillow's decoders raise many kinds
                if not time:
                    raise damaged(self.name, error) from None
                self._notify(f"{self.name} is damaged: skipped everything after frame {index}")
                break
            delay = picture.info.get("duration", 0) / 1000
            duration = delay if delay > NO_DELAY else USUAL_DELAY
            yield Frame(image, time, duration)
            time += duration
        if not time:
            raise damaged(self.name, "it has no frames")
        self.duration = time


def open_picture(content: Content, kind: Kind, held: ExitStack, notify: Notify) -> StillSource | AnimationSource | None:
    """None for a variety that is better left to FFmpeg. An animation takes over what `held` would close."""
    if kind == "svg":
        from asciicam.sources.picture.vector import draw_svg

        return StillSource(draw_svg(content, notify), content.name)
    if kind in (*TILED, "Png") and code_points(content).transfer in colours.HDR:
        if not _has_tiles(content):
            return None  # to be tone-mapped as a video's frames are
        notify(f"{content.name} is a tiled HDR picture, which is not tone-mapped and will look pale")
    if kind == "Jpeg" and (photo := open_jpeg(content)):
        return StillSource(photo, content.name)
    if kind == "Tiff":
        from asciicam.sources.picture import tiff

        if preview := tiff.read_raw(content, notify):
            return StillSource(preview, content.name)
    failures = []
    for version, caveat in repair.versions(content, kind):
        try:
            source = _decode(version, kind, held, notify)
        except AsciicamError:
            raise
        except DecompressionBombError:
            raise too_large(content.name) from None
        except Exception as error:  # Pillow's decoders raise many kinds
            failures.append(error)
            continue
        if caveat:
            notify(f"{content.name} is damaged: {caveat}")
        return source
    if kind == "Tiff" and isinstance(failures[0], Unidentified) and (image := tiff.read_deep(content)):
        return StillSource(image, content.name)
    _check_for_ffmpeg(content, kind, failures[0])
    return None


def still_if_one_frame(video: Source) -> Source:
    """To FFmpeg a picture is a video, which would be over in one frame's time. This takes `video` over."""
    with ExitStack() as held:
        held.enter_context(video)
        with closing(video.read()) as items:
            first, *later = itertools.islice(items, 2)
        if isinstance(first, Frame) and not later:
            return StillSource(first.image, video.name)
        held.pop_all()
    return video


def load_picture(path: Path) -> ArrayImage:
    """A picture, or the first frame of an animation."""
    with ExitStack() as held:
        content = held.enter_context(closing(open_local(str(path.absolute())))).open()
        content.name = str(path)
        kind = probe.identify(content)
        source = None if kind in probe.FOR_FFMPEG else open_picture(content, kind, held, lambda _: None)
        if source is None:
            raise AsciicamError(f"{path} is not a picture in a known format")
        with source:
            frame = next(source.read())
    assert isinstance(frame, Frame)
    image = frame.image.enough_for((ENOUGH_PIXELS, ENOUGH_PIXELS)) if isinstance(frame.image, Photo) else frame.image
    assert isinstance(image, ArrayImage)
    return image


def _decode(content: Content, kind: Kind, held: ExitStack, notify: Notify) -> StillSource | AnimationSource:
    try:
        picture = open_image(content, kind)
    except DecompressionBombError:
        return StillSource(zoomable(read_apart(content, kind), content, kind), content.name)
    check_size(content.name, *picture.size)
    if kind not in ANIMATED or not _has_second_frame(picture):
        image = read_still(picture, content, kind)
        if kind in PAGED and _has_second_frame(picture):
            notify(f"{content.name} holds several pictures, of which only the main one is drawn")
        return StillSource(zoomable(image, content, kind), content.name)
    # A GIF counts its repeats, and the others their plays. Zero is for ever.
    count = picture.info.get("loop")
    loops = count is not None and (kind == "Gif" or count != 1)
    if kind == "Png":
        content = repair.bare_png(content)  # or a bad chunk would cost the frame before it
    return AnimationSource(content, kind, loops, held.pop_all().close, notify)


def _check_for_ffmpeg(content: Content, kind: Kind, failure: Exception) -> None:
    """Of a picture that Pillow has failed on. Refuses it, unless FFmpeg may do better."""
    unidentified = isinstance(failure, Unidentified)
    if unidentified and kind not in VARIED:
        return
    if kind not in VARIED or _is_cut_short(content, kind):
        raise damaged(content.name, failure)
    from asciicam.sources.video.container import has_frame

    # FFmpeg would hide a fault in the pixels of the other formats.
    suits_ffmpeg = not _has_tiles(content) if kind in TILED else unidentified
    if not (suits_ffmpeg and has_frame(content)):
        raise AsciicamError(
            f"{content.name} is {VARIED[kind]} picture that cannot be read ({one_line(failure)});"
            " convert it to PNG first, or try another copy"
        )


def _is_cut_short(content: Content, kind: Kind) -> bool:
    if kind == "Tiff":
        from asciicam.sources.picture.tiff import lacks_strips

        return lacks_strips(content)
    return kind in TILED and layouts.has_cut_box(content)


def _has_tiles(content: Content) -> bool:
    return b"grid" in content.span(0, HEADER_BYTES)


def _has_second_frame(picture: ImageFile) -> bool:
    try:
        return bool(getattr(picture, "is_animated", False))
    except OSError, IndexError, ValueError:
        return True  # one was begun; AnimationSource will say where it breaks off
