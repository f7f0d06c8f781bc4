"""The people in a run of frames, for `follow` and `cutout`: where to look, and what to do to the pixels."""

import cv2
import numpy as np

from asciicam.arrays import Size
from asciicam.errors import log_notice
from asciicam.image import Image, Planes, Window, scale
from asciicam.options import USUAL_PERIOD
from asciicam.people import download
from asciicam.people.expression import Face
from asciicam.people.nets import Nets
from asciicam.people.watcher import People, Watcher
from asciicam.render.settings import Settings
from asciicam.render.temporal.following import Follower
from asciicam.render.viewport import Viewport

LONGEST_SECONDS = 1


class Subject:
    """It outlasts a change of settings, and starts afresh by itself where that matters."""

    def __init__(self) -> None:
        download.ensure(log_notice)
        self._nets = Nets()
        self.reset()

    def reset(self) -> None:
        self._time: float | None = None
        self._watching: tuple[object, Watcher] | None = None  # each after what it was made for
        self._following: tuple[object, Follower] | None = None

    def find(self, image: Image, time: float | None, settings: Settings, viewport: Viewport) -> tuple[People, Viewport]:
        """Who is there, and the viewport that frames them if they are followed."""
        elapsed = 0 if time is None or self._time is None else time - self._time
        seconds = min(elapsed, LONGEST_SECONDS) if elapsed > 0 else USUAL_PERIOD
        self._time = time

        area = viewport.area(image.size)
        purpose: object = image.size, np.round(area, 9).tolist()
        if self._watching is None or self._watching[0] != purpose:
            self._watching = purpose, Watcher(self._nets, area)
        try:
            people = self._watching[1].watch(image, seconds, outline=settings.cutout)
        except BaseException:
            self.reset()  # it has taken in a frame that its mask is not of
            raise

        if not viewport.is_following(settings):
            self._following = None
            return people, viewport
        purpose = purpose, settings.cols, settings.max_rows, settings.fill, settings.cell_aspect
        if self._following is None or self._following[0] != purpose:
            self._following = purpose, Follower(settings, image.size)
        return people, self._following[1].follow(people.faces, viewport, seconds)


def exposed(planes: Planes, gain: float) -> Planes:
    """With the shadows lifted so many times, and white left white."""
    levels = np.linspace(0, 1, 256)
    curve = (255 * gain * levels / (1 + (gain - 1) * levels)).round().astype(np.uint8)
    colours = None if planes.colours is None else cv2.LUT(planes.colours, curve)
    return Planes(cv2.LUT(planes.luma, curve), colours, planes.alpha)


def cut_out(planes: Planes, people: People, window: Window) -> Planes:
    """With no trace of the room, in brightness or in colour."""
    height, width = planes.luma.shape
    alpha = people.opacity(window, (width, height))
    if planes.alpha is not None:
        alpha = cv2.min(alpha, planes.alpha)
    colours = planes.colours
    if colours is not None:
        colours = cv2.copyTo(colours, scale(alpha, (colours.shape[1], colours.shape[0])))
    return Planes(planes.luma, colours, alpha)


def on_grid(faces: list[Face], picture: Size, window: Window, grid: Size, mirror: bool) -> list[Face]:
    """With their points in columns and rows."""
    corner, far_corner = window.corners(picture)
    if mirror:
        corner[0], far_corner[0] = far_corner[0], corner[0]
    return [face._replace(points=(face.points - corner) / (far_corner - corner) * grid) for face in faces]
