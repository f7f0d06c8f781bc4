"""The measures behind docs/quality.md."""

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from asciicam import Renderer, TextFrame
from benchmarks import quality, scoring
from tests.support.media import disc
from trainer.training.contours import f_score


def stroke(start, end):
    return cv2.line(np.zeros((100, 100), np.float32), start, end, 1, 2)


def test_a_stroke_matches_only_one_that_is_near_and_parallel():
    level = stroke((10, 50), (90, 50))
    others = [stroke((10, 52), (90, 52)), stroke((10, 58), (90, 58)), stroke((50, 10), (50, 90))]
    scores = [f_score(scoring.stroke_matches(level, other)) for other in others]
    assert scores == pytest.approx([1, 0, 0], abs=0.06)


def test_flicker_is_the_share_of_inked_cells_that_change():
    frames = [TextFrame(np.frombuffer(text, np.uint8)[None]) for text in (b"ab  cd", b"ax  cd")]
    assert scoring.flicker(frames) == 0.25


def test_contours_are_read_from_either_layout(tmp_path):
    outline = cv2.Canny(disc(), 50, 100) > 0
    for name in ("own/images/val", "own/groundTruth/val", "bits"):
        (tmp_path / name).mkdir(parents=True)
    for name in ("own/images/val/1.jpg", "bits/1.jpg"):
        Image.fromarray(disc()).save(tmp_path / name)
    Image.fromarray(np.uint8(outline)).save(tmp_path / "bits/1.png")
    people = np.array([[{"Boundaries": np.uint8(outline)}]], object)
    savemat(tmp_path / "own/groundTruth/val/1.mat", {"groundTruth": people})
    own, bits = (quality.human_contours(Renderer(color="none"), tmp_path / name)[1] for name in ("own", "bits"))
    assert own == bits > 0.9
