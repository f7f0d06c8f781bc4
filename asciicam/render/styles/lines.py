"""Line art: the outlines of things, and the centre lines of pen strokes."""

from asciicam.arrays import Array, Size
from asciicam.render import edges, ink
from asciicam.render.classifier import Classifier
from asciicam.render.exposure import Exposure
from asciicam.render.settings import Settings
from asciicam.render.styles.base import Loader, Prepared, Style


class Lines(Style):
    ROLES = ("lines",)
    SPARSE = True

    def __init__(self, settings: Settings, load: Loader) -> None:
        super().__init__(settings, load)
        self.classifier = load(Classifier, "lines")
        self.networks = [self.classifier]

    def prepare(self, luma: Array, colours: Array | None, grid: Size, exposure: Exposure) -> Prepared:
        return Prepared(edges.find_lines(luma, exposure, self.settings.detail), None)

    def colour(self, chosen: Array, levels: Array | None, colours: Array) -> tuple[Array, Array]:
        return chosen, ink.legible(colours, self.settings.on_paper)


STYLE = Lines
