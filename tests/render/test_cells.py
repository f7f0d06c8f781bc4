import cv2
import numpy as np
import pytest

from asciicam.render.text.ansi import SPACE
from asciicam.render.text.cells import UNSEEN_IN_BACKGROUND, UNSEEN_IN_INK, Cells


def random_cells(rng, cols):
    """Colours so close together that many are alike, and some cells with no background."""
    shape = 40, cols
    grounds = cv2.cvtColor(rng.integers(0, 10, (*shape, 3), np.uint8), cv2.COLOR_RGB2RGBA)
    glyphs = rng.choice(np.array([SPACE, SPACE, ord("/")], np.uint8), shape)
    return Cells(glyphs, rng.integers(0, 16, (*shape, 3), np.uint8), grounds * (rng.random((*shape, 1)) > 0.2))


@pytest.mark.parametrize("cols", [1, 2, 7, 80])
def test_settled_colours_never_stray_visibly(cols):
    rng = np.random.default_rng(cols)
    shown = random_cells(rng, cols)
    for _ in range(20):
        true = random_cells(rng, cols)
        shown = true.settled(shown, UNSEEN_IN_INK)
        assert cv2.absdiff(shown.inks, true.inks).max() <= UNSEEN_IN_INK
        assert cv2.absdiff(shown.backgrounds, true.backgrounds).max() <= UNSEEN_IN_BACKGROUND
        assert not shown.backgrounds[true.backgrounds[..., 3] == 0].any()


def test_a_character_is_only_ever_on_a_background_that_its_ink_was_chosen_for():
    rng = np.random.default_rng(0)
    before, true = random_cells(rng, 80), random_cells(rng, 80)
    shown = true.settled(before, UNSEEN_IN_INK)

    def has_colours_of(cells):
        return (shown.inks == cells.inks).all(axis=2) & (shown.backgrounds == cells.backgrounds).all(axis=2)

    new_ink = (shown.inks != before.inks).any(axis=2) & (true.glyphs != SPACE)
    assert new_ink.any()
    assert has_colours_of(true)[new_ink].all()


def test_blank_neighbours_that_look_the_same_share_a_colour():
    def row(text, greys):
        grounds = np.array([[(grey, grey, grey, 255) for grey in greys]], np.uint8)
        return Cells(np.array([list(text.encode())], np.uint8), None, grounds)

    settled = row("    /  ", [50, 56, 50, 57, 50, 52, 50]).settled(row(" " * 7, [0] * 7), UNSEEN_IN_INK)
    assert settled.backgrounds[0, :, 0].tolist() == [53, 53, 50, 57, 50, 52, 50]
