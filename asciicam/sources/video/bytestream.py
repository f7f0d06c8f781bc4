"""A video that is one run of bytes: a file, a pipe or a download, or a part of one."""

from contextlib import closing

from asciicam.errors import Notify
from asciicam.sources import layouts
from asciicam.sources.io.arrivals import TimedContent
from asciicam.sources.io.content import Content, Cursor, KeptContent, MemoryContent, Route
from asciicam.sources.probe import MOVING, Kind
from asciicam.sources.source import Source
from asciicam.sources.video import parts
from asciicam.sources.video.concat import ConcatSource
from asciicam.sources.video.container import QUICK_START, Container, Opener, PyAvFile
from asciicam.sources.video.parts import ContainerFormat, Part, Watched
from asciicam.sources.video.video import VideoSource

ONE_FRAME = {"probesize": "32"}  # the least there is: one whole picture tells all about those after it


class ContentOpener(Opener):
    def __init__(self, route: Route, content: Content, kind: Kind, watch_for: ContainerFormat | None) -> None:
        """`watch_for` is its format, if it is not known whether another file is joined to it."""
        self.name = route.name
        self.may_be_live = route.remote
        self.repeatable = route.repeatable or isinstance(content, MemoryContent)
        self._route = route
        self._kind = kind
        self._watch_for = watch_for
        self._unread: Content | None = content

    def open(self, start: float = 0.0) -> Container:
        return self.open_part(None)

    def open_part(self, extent: range | None) -> Container:
        content = self._unread or self._route.open()
        if not isinstance(content, MemoryContent):
            self._unread = None
        container = Container(self.explain)
        container.sized = content.size is not None
        if extent:
            content = Part(content, extent)
        # A VOB has no list of its streams, and a quick look may end before its sound begins.
        thorough = self._kind == "vob" or (container.sized and not self._route.remote)
        options = {} if thorough else QUICK_START
        # Only a camera sends pictures as parts. Anything else in a pipe comes as fast as it is made.
        if not container.sized and (self._route.remote or self._kind == "multipart"):
            content = TimedContent(content)
            container.timed_content = content
            if self._kind in ("multipart", "sequence"):
                options = ONE_FRAME
        if self._watch_for:
            content = Watched(content, self._watch_for)
            container.watched_content = content
        container.held.callback(content.close)
        container.open(PyAvFile(Cursor(content), container.sized, container.fail), options)
        return container

    def close(self) -> None:
        if self._unread:
            self._unread.close()
        self._route.close()


class PartOpener(Opener):
    def __init__(self, whole: ContentOpener, extent: range) -> None:
        self.name = whole.name
        self.may_be_live = whole.may_be_live
        self.repeatable = whole.repeatable
        self._whole = whole
        self._extent = extent

    def open(self, start: float = 0.0) -> Container:
        return self._whole.open_part(self._extent)


def open_bytestream(route: Route, content: Content, kind: Kind, notify: Notify) -> Source:
    """The source takes over the route, and its content that has been looked into."""
    format = parts.format_of(content)
    content = playable(content, kind)
    extents = parts.extents(content, format, route.remote) if format else None
    opener = ContentOpener(route, content, kind, watch_for=None if extents else format)
    if extents and len(extents) > 1:
        return ConcatSource(opener, [PartOpener(opener, extent) for extent in extents], notify)
    return VideoSource(opener, notify)


def playable(content: Content, kind: Kind) -> Content:
    # FFmpeg finds the end of a picture, and the index of such an MP4, only by the size.
    if content.size is None and (kind not in MOVING or layouts.has_index_last(content)):
        with closing(content):
            return MemoryContent(content.whole(), content.name)
    if isinstance(content, KeptContent):
        content.keeping = False
    return content
