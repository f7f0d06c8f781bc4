"""The scores in docs/quality.md: `python -m benchmarks.quality`. No picture here is ever trained on."""

import argparse
import itertools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import get_args

import cv2
import numpy as np
from PIL import Image
from scipy.io import loadmat  # type: ignore[import-untyped]
from skimage import data

import asciicam
from asciicam import Renderer
from asciicam.arrays import Array
from asciicam.options import PAINTING_STYLES, StyleName
from benchmarks import scoring
from trainer.data import fonts, pictures
from trainer.data.scenes import artwork
from trainer.data.scenes.canvas import Canvas
from trainer.training import contours

SEED = 2**40  # beyond any that the trainer accepts
SCENES = 6  # of each kind
SCENE_SIZE = (400, 224)
CAMERA_SIZE = (640, 480)
CAMERA_NOISE = 5  # levels of deviation
STILL_FRAMES = 12
PAN_FRAMES = 20
PAN_STEP = 2  # pixels
STILL_RANGE = 20  # levels; a cell of a clip whose brightness stays within this is background
CONTOUR_REACH = 3  # pixels, at half the size of the shown text
CONTOUR_INK = 0.2
USUAL_FONT = fonts.PACKAGED / "DejaVuSansMono.ttf"

Row = tuple[str, float]


def photos() -> list[Array]:
    grey = np.dstack([data.camera()] * 3)
    return [data.astronaut(), data.coffee(), data.chelsea(), data.rocket(), grey]


def strokes(renderer: Renderer, faces: list[Path]) -> Iterator[Row]:
    by_kind = {}
    for name, paint in (("shapes", artwork.flat_shapes), ("pen drawings", artwork.pen_drawing)):
        counts = np.zeros((len(faces), 4))
        for number in range(SCENES):
            canvas = Canvas(SCENE_SIZE)
            paint(canvas, np.random.default_rng([SEED, number]))
            frame = replace(renderer).render(canvas.pixels)
            lines = canvas.lines / np.float32(255)
            counts += [scoring.stroke_matches(scoring.shown(frame, font), lines) for font in faces]
        by_kind[name] = [contours.f_score(each) for each in counts]
        yield f"Strokes, {name}", float(np.mean(by_kind[name]))
    yield "Strokes, worst font", np.mean(list(by_kind.values()), axis=0).min()


def shading(renderer: Renderer, faces: list[Path]) -> Iterator[Row]:
    shaded = replace(renderer, style="shaded", color="truecolor")
    renderers = {"shaded in one colour": replace(shaded, color="none"), "shaded": shaded}
    renderers["painted"] = replace(shaded, style="painted")
    drawn = {name: [(replace(each).render(photo), photo) for photo in photos()] for name, each in renderers.items()}
    for name, pairs in drawn.items():
        losses = [scoring.lost_detail(scoring.shown(frame, font), photo) for frame, photo in pairs for font in faces]
        yield f"Lost detail, {name}", float(np.mean(losses))
    yield "Commonest character, shaded", float(np.mean([scoring.commonest(frame) for frame, _ in drawn["shaded"]]))
    pairs = drawn["painted"]
    errors = [scoring.colour_error(scoring.in_colour(frame, font), photo) for frame, photo in pairs for font in faces]
    yield "Colour error, painted", float(np.mean(errors))


def steadiness(renderer: Renderer, style: StyleName) -> Iterator[Row]:
    """A noisy camera holds still on one photo, cuts to the next, and pans across it."""
    rng = np.random.default_rng(SEED)
    width, height = CAMERA_SIZE
    renderer = replace(renderer, style=style, color="truecolor" if style in PAINTING_STYLES else "none")
    scores = []
    for first, second in itertools.pairwise([*photos(), photos()[0]]):
        wide = cv2.resize(second, (width + PAN_FRAMES * PAN_STEP, height), interpolation=cv2.INTER_AREA)
        still = [cv2.resize(first, CAMERA_SIZE, interpolation=cv2.INTER_AREA)] * STILL_FRAMES
        views = still + [wide[:, x : x + width] for x in [0, *range(0, PAN_FRAMES * PAN_STEP, PAN_STEP)]]
        camera = replace(renderer)
        noisy = (view + CAMERA_NOISE * rng.standard_normal((height, width, 1), np.float32) for view in views)
        frames = [camera.render(view.clip(0, 255).astype(np.uint8)) for view in noisy]
        scores.append([scoring.flicker(frames[STILL_FRAMES // 3 : STILL_FRAMES])])
        for moment in (STILL_FRAMES + 1, -1):
            pair = frames[moment], replace(renderer).render(views[moment])
            scores[-1].append(scoring.likeness(*(scoring.shown(frame, USUAL_FONT) for frame in pair)))
    names = (f"{name}, {style}" for name in ("Flicker", "After a cut", "In a pan"))
    yield from zip(names, np.mean(scores, axis=0), strict=True)


def background_flicker(renderer: Renderer, clip: Path) -> Row:
    renderer = replace(renderer)
    frames, brightness = [], []
    with asciicam.open(clip) as video:
        for frame in video:
            frames.append(renderer.render(frame))
            brightness.append(frame.image.planes(frames[-1].size, None).luma)
    moving = (np.ptp(brightness, axis=0) > STILL_RANGE).view(np.uint8)
    return f"Background flicker, {clip.name}", scoring.flicker(frames, cv2.dilate(moving, np.ones((3, 5))) == 0)


def human_contours(renderer: Renderer, folder: Path) -> Row:
    counts = np.zeros(4)
    for path, people in _outlined_by_people(folder):
        drawn = scoring.shown(replace(renderer).render(pictures.load(path)), USUAL_FONT)
        ink = cv2.resize(drawn, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) > CONTOUR_INK
        person, y, x = np.nonzero(people)
        known = np.zeros((len(people), *ink.shape), bool)
        known[person, y * ink.shape[0] // people.shape[1], x * ink.shape[1] // people.shape[2]] = True
        counts += contours.matches(ink, known, CONTOUR_REACH)
    if not counts[-1]:
        raise SystemExit(f"{folder} holds no JPEG with outlines of the same name, in .mat or .png")
    return "Contours", contours.f_score(counts)


def _outlined_by_people(folder: Path) -> Iterator[tuple[Path, Array]]:
    """Each photo, and a plane for each person: from BSDS500's own files, or from a PNG with a bit for each."""
    ground_truths = {path.stem: path for path in folder.rglob("val/*.mat")}
    for path in sorted(folder.rglob("*.jpg")):
        if path.stem in ground_truths:
            people = loadmat(ground_truths[path.stem])["groundTruth"][0]
            yield path, np.array([person["Boundaries"][0, 0] for person in people], bool)
        elif path.with_suffix(".png").exists():
            yield path, np.unpackbits(np.array(Image.open(path.with_suffix(".png")))[None], axis=0)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality", description=__doc__)
    parser.add_argument("--model", default="compact")
    parser.add_argument("--unicode", action="store_true")
    parser.add_argument("--fonts", type=Path, nargs="+", default=fonts.MONOSPACE, metavar="FILE")
    parser.add_argument("--bsds", type=Path, metavar="DIR", help="BSDS500, whose validation split is scored")
    parser.add_argument("--clips", type=Path, nargs="+", default=[], metavar="FILE", help="from a fixed camera")
    tables = ("strokes", "shading", "steadiness")
    parser.add_argument("--only", nargs="*", choices=tables, default=tables)
    args = parser.parse_args()
    renderer = Renderer(color="none", model=args.model, unicode=args.unicode)

    rows = itertools.chain(
        [human_contours(renderer, args.bsds)] if args.bsds else [],
        strokes(renderer, args.fonts) if "strokes" in args.only else [],
        shading(renderer, args.fonts) if "shading" in args.only else [],
        *(steadiness(renderer, style) for style in get_args(StyleName) if "steadiness" in args.only),
        (background_flicker(renderer, clip) for clip in args.clips),
    )
    for name, score in rows:
        print(f"| {name} | {score:.3f} |", flush=True)


if __name__ == "__main__":
    main()
