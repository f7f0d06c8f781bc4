"""A video that is one run of bytes: a file, a pipe or a download."""

from asciicam.sources import layouts
from asciicam.sources.formats import Format
from asciicam.sources.routes.arrivals import TimedContent
from asciicam.sources.routes.content import Content, Cursor, KeptContent, MemoryContent, Route
from asciicam.sources.video.container import QUICK_START, Container, Feed, Medium

ONE_FRAME = {"probesize": "32"}  # the least there is: one whole picture tells all about those after it


def medium_for(route: Route, content: Content, kind: Format) -> Medium:
    """The medium takes over the route, and its content that has been looked into."""
    if kind == "playlist":
        from asciicam.sources.video.hls import PlaylistMedium

        return PlaylistMedium(route, content)
    return ContentMedium(route, content, kind)


class ContentMedium(Medium):
    def __init__(self, route: Route, content: Content, kind: Format) -> None:
        self.name = route.name
        self.may_be_live = route.remote
        self.repeatable = route.repeatable
        self._route = route
        self._kind = kind
        self._unread: Content | None = content
        self._whole: Content | None = None
        if content.size is None and layouts.has_index_last(content):
            self._whole = MemoryContent(content.whole(), self.name)
            self._unread = None
            self.repeatable = True
            content.close()
        elif isinstance(content, KeptContent):
            content.keeping = False

    def open(self, start: float = 0.0) -> Container:
        content = self._whole or self._unread or self._route.open()
        self._unread = None
        container = Container(self.explain)
        container.sized = content.size is not None
        # A VOB has no list of its streams, and a quick look may end before its sound begins.
        thorough = self._kind == "vob" or (container.sized and not self._route.remote)
        options = {} if thorough else QUICK_START
        # Only a camera sends pictures as parts. Anything else in a pipe comes as fast as it is made.
        if not container.sized and (self._route.remote or self._kind == "multipart"):
            content = TimedContent(content)
            container.timed_content = content
            if self._kind in ("multipart", "sequence"):
                options = ONE_FRAME
        container.held.callback(content.close)
        container.open(Feed(Cursor(content), container.sized, container.fail), options)
        return container

    def close(self) -> None:
        self._route.close()
