"""From an input to a source: find its route, look at its content, and choose the reader for that.

Each reader's libraries load only once it is chosen, which keeps the start short.
"""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from asciicam.errors import AsciicamError, Notify
from asciicam.options import DEFAULT_COLS
from asciicam.sources import probe
from asciicam.sources.inputs import CameraInput, DemoInput, Input, RefusedInput, StandardInput, UrlInput
from asciicam.sources.io.content import Content, KeptContent, Route
from asciicam.sources.io.local import FileRoute, open_local
from asciicam.sources.lists import ListByUrl, check_not_list, check_not_local_list
from asciicam.sources.source import Source
from asciicam.sources.subtitles.subtitles import Subs
from asciicam.threads import awaited, off_main_thread


def open_source(
    input: Input,
    notify: Notify,
    *,
    cols: int = DEFAULT_COLS,
    reconnect: bool = False,
    subs: Subs = "off",
    subs_delay: float = 0.0,
    audio: int | None = None,
) -> Source:
    """Waits until its facts are known. `cols` and `reconnect` are for a camera, and tracks count from 1."""

    def opened() -> Source:
        with ExitStack() as held:
            source = held.enter_context(_open(input, notify, cols, reconnect))
            if isinstance(input.file, Path) and source.files and not source.still:
                source.subtitles.find_files(input.file)
            source.subtitles.choose_as_asked(subs, notify)
            source.subtitles.delay = subs_delay
            if audio is not None:
                source.choose_sound(audio - 1)
            held.pop_all()
        return source

    if input.needs_main_thread:
        return opened()
    # Ctrl-C would be raised in FFmpeg's callbacks, and be taken there for damage.
    opening = off_main_thread(opened, "opening")
    try:
        return awaited(opening)
    except BaseException:
        opening.add_done_callback(close_opened)
        raise


def close_opened(opening: Future[Source]) -> None:
    """For a source that is no longer wanted by the time that it is open."""
    if opening.exception() is None:
        opening.result().close()


def _open(input: Input, notify: Notify, cols: int, reconnect: bool) -> Source:
    match input:
        case RefusedInput():
            raise AsciicamError(input.reason)
        case CameraInput():
            from asciicam.sources.camera import discovery
            from asciicam.sources.camera.camera import CameraSource

            return CameraSource(discovery.first() if input.number is None else input.number, cols, notify, reconnect)
        case DemoInput():
            from asciicam.sources.demo import DemoSource

            return DemoSource()
        case UrlInput():
            return _open_url(input, notify)
        case StandardInput():
            return _open_route(open_local(input.take()), notify)
        case _:
            check_not_local_list(input.name)
            return _open_route(open_local(input.name), notify)


def _open_url(input: UrlInput, notify: Notify) -> Source:
    from asciicam.sources.io import urls

    url = urls.checked(input.name, urls.WEB_SCHEMES + urls.RTSP_SCHEMES)
    if not url.startswith(urls.RTSP_SCHEMES):
        return _open_web(input, url, notify)
    from asciicam.sources.streaming.rtsp import RtspOpener
    from asciicam.sources.video.video import VideoSource

    return VideoSource(RtspOpener(url), notify)


def _open_web(input: UrlInput, url: str, notify: Notify) -> Source:
    from asciicam.sources.io.http import WebRoute
    from asciicam.sources.streaming import sites

    head = None

    def look(content: Content) -> None:
        nonlocal head
        content.span(0, probe.SIGNATURE_BYTES)  # waits for that much, and a live stream may be slow to send more
        head = content.read_at(0, probe.MARKUP_BYTES)
        check_not_list(input, content, head)

    try:
        return _open_route(WebRoute(url), notify, look)
    except AsciicamError as failure:
        if isinstance(failure, ListByUrl) or not sites.may_be_page(url, failure, head):
            raise
        return sites.open_page(url, failure, partial(_open_route, notify=notify), notify)


def _open_route(route: Route, notify: Notify, look: Callable[[Content], None] = lambda _: None) -> Source:
    """The source takes the route over. `look` gets its content first."""
    with ExitStack() as held:
        held.callback(route.close)
        content = route.open() if isinstance(route, FileRoute) else KeptContent(route.open())
        held.callback(content.close)
        look(content)
        source = _open_content(route, content, held, notify)
    source.files = route.files
    return source


def _open_content(route: Route, content: Content, held: ExitStack, notify: Notify) -> Source:
    """A source that needs the route and its content later empties `held`."""
    found = probe.identify(content)
    if found not in probe.FOR_FFMPEG:
        from asciicam.sources.picture.picture import open_picture

        if picture := open_picture(content, found, held, notify):
            return picture
    if found == "playlist":
        from asciicam.sources.streaming.hls import HlsOpener
        from asciicam.sources.video.video import VideoSource

        video: Source = VideoSource(HlsOpener(route, content), notify)
    else:
        from asciicam.sources.video.bytestream import open_bytestream

        video = open_bytestream(route, content, found, notify)
    held.pop_all()
    if found in probe.MOVING:
        return video
    from asciicam.sources.picture.picture import still_if_one_frame

    return still_if_one_frame(video)
