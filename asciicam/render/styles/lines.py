"""Line art: the outlines of things, and the centre lines of pen strokes."""

from functools import lru_cache

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import LARGEST_SPRITE, scale
from asciicam.inference.batches import Progress
from asciicam.render.networks import finder
from asciicam.render.networks.classifier import Classifier
from asciicam.render.networks.finder import Finder
from asciicam.render.settings import Settings
from asciicam.render.styles import ink
from asciicam.render.styles.alphabets import Braille, Letters
from asciicam.render.styles.style import Choices, Held, Lighting, Loader, Prepared, Style
from asciicam.render.styles.thinning import edges, thin
from asciicam.render.temporal.exposure import Exposure, quantiles
from asciicam.render.temporal.letterbox import SOFT_EDGE, Box
from asciicam.render.text.cells import Cells

# Pixels across a cell for the finder, up to so many columns. On a small grid thin strokes would fade
# away, and on a large one things would outgrow its view.
PIXELS_ACROSS = ((16, 10), (8, 24), (4, 140), (3, 320))
FEWEST_PIXELS_ACROSS = 2
MOST_ENLARGEMENT = 2  # of a small picture, whose edges would otherwise be too soft to find

# A dim picture is brightened before the finder sees it.
HIGHLIGHTS = 0.995  # of the picture is darker than these
WHITE = 180  # the level that they are brought up to
MOST_GAIN = 3
GAIN_SLACK = 0.25  # of the gain, by which it may be off before it is followed
# Where much of it is in deep shadow, as a backlit face is, the shadows are lifted too.
SAMPLED = np.s_[::8, ::4]  # about a pixel of each cell
BLACK_GROUND = 4  # levels; there is nothing to see below this
DEEP_SHADOW = 32
SHADOW_SHARES = (0.25, 0.4)  # of the picture, where the lift begins and where it is full
MOST_LIFT = 2  # added to the slope at black
LIFT_SLACK = 0.6

# In the finder's logits
STARTS = -0.85  # a line must reach this somewhere
CONTINUES = -1.15  # and goes on for as long as it stays above this
CORNER_LOSS = 1.1  # of a line in a corner, against one in the middle
DETAIL_STEP = 0.3
MAJOR = 0.0  # a line this strong has the full ink
TOLERANCE = 1.4  # by which a line may waver before its cell is drawn again

FAINTEST_INK = 0.58  # of the full ink, for the weakest line
INK_STEPS = 4  # few, so that neighbours share one escape code


class Lines(Style):
    ROLES = ("lines", finder.ROLE)
    SPARSE = True
    fades = True  # minor lines get less ink

    def __init__(self, settings: Settings, load: Loader) -> None:
        self._finder = load(Finder, finder.ROLE) if settings.edges == "learned" else None
        alphabet = Braille("lines", settings) if settings.unicode else Letters(load(Classifier, "lines"), settings)
        self._use(settings, alphabet, self._finder)
        leniency = DETAIL_STEP * settings.detail
        self._starts = _strength(STARTS - leniency)
        self._continues = _strength(CONTINUES - leniency)
        importance = np.interp(np.arange(256), [self._continues, _strength(MAJOR)], [0, INK_STEPS]).round() / INK_STEPS
        self._ink_levels = (255 * (FAINTEST_INK + (1 - FAINTEST_INK) * importance)).astype(np.uint8)

    def plane_sizes(self, grid: Size, picture: Size) -> tuple[Size, Size | None]:
        cols, rows = grid
        if self._finder is None:
            return self.geometry.pixels(grid), (cols, 2 * rows)
        across = next((pixels for pixels, most in PIXELS_ACROSS if cols <= most), FEWEST_PIXELS_ACROSS)
        if max(picture) > LARGEST_SPRITE:
            across = max(FEWEST_PIXELS_ACROSS, min(across, round(MOST_ENLARGEMENT * picture[0] / cols)))
        return (across * cols, 2 * across * rows), (cols, 2 * rows)

    def meter(self, held: Held, exposure: Exposure) -> Lighting:
        """The gain, and the lift of the shadows."""
        assert held.colours is not None
        [highlights] = quantiles(held.colours[::2].reshape(-1, held.colours[0].size), HIGHLIGHTS)
        wanted = min(max(WHITE / max(highlights, 1), 1), MOST_GAIN)
        gain = exposure.follow("gain", wanted, GAIN_SLACK * wanted)
        sample = held.luma[SAMPLED] * np.float32(wanted)
        in_shadow = np.count_nonzero((sample > BLACK_GROUND) & (sample < DEEP_SHADOW)) / sample.size
        lift = exposure.follow("lift", float(np.interp(in_shadow, SHADOW_SHARES, [0, MOST_LIFT])), LIFT_SLACK)
        # Together they may not raise the noise in the darkest parts by more than gain alone may.
        return gain, min(lift, MOST_GAIN / gain - 1)

    def prepare(self, held: Held, lighting: Lighting) -> Prepared:
        assert held.colours is not None
        luma, colours = _brightened(held.luma, held.colours, *lighting)
        if self._finder is None:
            lines = edges(luma, self.geometry.cell[0], self.settings.detail)
            return Prepared(_without_rim(lines, held.between_bars))
        strength = self._finder.strength(luma, colours)
        strength = _without_rim(cv2.subtract(strength, _off_centre(*strength.shape)), held.between_bars)
        lines = thin(_resized(strength, self.geometry.pixels(held.grid)), self._continues, self._starts)
        return Prepared(lines, strength)

    def outdated(self, new: Prepared, old: Prepared, held: Held, relit: bool) -> Array | None:
        if held.changed.all():
            return None
        if new.evidence is None or old.evidence is None:
            differs = self.geometry.touched(cv2.absdiff(new.plane, old.plane))
        else:
            could_be_line = cv2.max(new.evidence, old.evidence) > self._continues
            difference = cv2.absdiff(new.evidence, old.evidence) * could_be_line.view(np.uint8)
            differs = _strongest(difference, held.grid) > TOLERANCE * finder.LEVELS_PER_LOGIT
        # The finder sees far, so a movement shakes the lines of still things all around it.
        return differs if relit else differs & held.changed

    def choose(self, prepared: Prepared, cells: Array, progress: Progress) -> Choices:
        glyphs = self._classify_marked(prepared.plane, cells, progress)
        # Sixteen colours have no dimmer shades, and would turn minor lines black.
        if not self.fades or self.settings.color in ("16", "none") or prepared.evidence is None:
            return Choices(glyphs)
        rows, cols = cells.shape
        return Choices(glyphs, self._ink_levels.take(_strongest(prepared.evidence, (cols, rows))))

    def with_features(self, choices: Choices, held: Held, progress: Progress) -> Choices:
        from asciicam.render.styles.portrait import Portrait

        portrait = Portrait(held.faces, held.grid, self.alphabet)
        stroked = self._classify_marked(portrait.strokes, portrait.glyphs < 0, progress)
        features = np.where(portrait.glyphs < 0, stroked, portrait.glyphs)
        drawn = portrait.cleared | (portrait.glyphs >= 0) | (stroked > 0)
        strengths = None if choices.strengths is None else np.where(drawn, 255, choices.strengths)
        return Choices(np.where(drawn, features, choices.glyphs), strengths)

    def colour(self, choices: Choices, held: Held) -> Cells:
        assert held.colours is not None
        inks = ink.legible(scale(held.colours, held.grid), self.settings.theme.on_paper)
        if choices.strengths is not None:
            inks = ink.faded(inks, choices.strengths, self.settings.theme.on_paper)
        return Cells(self._codes.take(choices.glyphs), inks)


STYLE = Lines


def _strength(logit: float) -> int:
    return round(finder.EVEN_ODDS + logit * finder.LEVELS_PER_LOGIT)


def _brightened(luma: Array, colours: Array, gain: float, lift: float) -> tuple[Array, Array]:
    if gain == 1 and not lift:
        return luma, colours
    levels = np.minimum(np.arange(256) * gain / 255, 1)
    curve = (255 * levels * (1 + lift) / (1 + lift * levels)).round().astype(np.uint8)
    return cv2.LUT(luma, curve), cv2.LUT(colours, curve)


def _resized(strength: Array, size: Size) -> Array:
    if strength.shape[::-1] == size:
        return strength
    # A line must keep its strength when it is shrunk to less than a pixel.
    shrinking = strength.shape[1] // size[0]
    if shrinking > 1:
        strength = cv2.dilate(strength, np.ones((shrinking + 1, shrinking + 1), np.uint8))
    return cv2.resize(strength, size)


@lru_cache(maxsize=4)
def _off_centre(height: int, width: int) -> Array:
    """What a line's strength loses by its distance from the middle, where a picture's subject usually is."""
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    losses: Array = (CORNER_LOSS * finder.LEVELS_PER_LOGIT * (x * x + y * y) / 2).round().astype(np.uint8)
    return losses


def _without_rim(strength: Array, picture: Box | None) -> Array:
    """Where the picture meets a black bar there is no line to draw."""
    if picture is None:
        return strength
    height, width = strength.shape
    for row in {picture.top, picture.bottom} - {0, height}:
        strength[max(0, row - SOFT_EDGE - 1) : row + SOFT_EDGE + 1] = 0
    for col in {picture.left, picture.right} - {0, width}:
        strength[:, max(0, col - SOFT_EDGE - 1) : col + SOFT_EDGE + 1] = 0
    return strength


def _strongest(strength: Array, grid: Size) -> Array:
    """In each cell."""
    cols, rows = grid
    across = strength.shape[1] // cols
    bands = strength.reshape(rows, -1, strength.shape[1]).max(axis=1)
    # A line just beside a cell may be drawn in it.
    return cv2.dilate(bands, np.ones((1, across + 2), np.uint8), anchor=(1, 0))[:, ::across]
