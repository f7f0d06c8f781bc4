"""From content that is for FFmpeg to a source: a playlist, one video, or several joined."""

from contextlib import closing

from asciicam.sources import layouts
from asciicam.sources.base import Notify, Source
from asciicam.sources.formats import MOVING, Format
from asciicam.sources.routes.content import Content, KeptContent, MemoryContent, Route
from asciicam.sources.video import parts
from asciicam.sources.video.container import Medium
from asciicam.sources.video.joined import JoinedVideo
from asciicam.sources.video.media import ContentMedium, PartMedium
from asciicam.sources.video.source import Video


def open_video(route: Route, content: Content, kind: Format, notify: Notify) -> Source:
    """The source takes over the route, and its content that has been looked into."""
    if kind == "playlist":
        return Video(open_medium(route, content, kind), notify).checked()
    packaging = parts.packaging_of(content)
    content = _playable(content, kind)
    extents = parts.extents(content, packaging, route.remote) if packaging else None
    medium = ContentMedium(route, content, kind, watch_for=None if extents else packaging)
    if extents and len(extents) > 1:
        return JoinedVideo(medium, [PartMedium(medium, extent) for extent in extents], notify)
    return Video(medium, notify).checked()


def open_medium(route: Route, content: Content, kind: Format) -> Medium:
    """Of content that is known to be a single file or playlist."""
    if kind == "playlist":
        from asciicam.sources.video.hls import PlaylistMedium

        return PlaylistMedium(route, content)
    return ContentMedium(route, _playable(content, kind), kind, watch_for=None)


def _playable(content: Content, kind: Format) -> Content:
    # FFmpeg finds the end of a picture, and the index of such an MP4, only by the size.
    if content.size is None and (kind not in MOVING or layouts.has_index_last(content)):
        with closing(content):
            return MemoryContent(content.whole(), content.name)
    if isinstance(content, KeptContent):
        content.keeping = False
    return content
