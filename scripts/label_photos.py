# /// script
# requires-python = ">=3.11,<3.13"
# dependencies = ["mediapipe==0.10.14", "numpy", "pillow", "torch", "transformers>=5"]
# ///
"""Outline photos with SAM 2.1 and MediaPipe, into a folder that the line finder can learn from.

    uv run scripts/label_photos.py PHOTOS OUTLINED

Each photo becomes NAME.webp, with NAME.png for its outlines: one pixel wide, and brighter where SAM was surer.
faces.tsv gets a box for each face whose features were drawn. Photos that are already there are skipped.

It has its own dependencies because this MediaPipe, whose wheel holds its models, cannot be installed beside
TensorFlow. The first run downloads SAM from Hugging Face; no photo leaves the machine.
"""

import argparse
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from mediapipe.python.solutions.face_detection import FaceDetection
from mediapipe.python.solutions.face_mesh import FaceMesh
from numpy.typing import NDArray
from PIL import Image, ImageOps
from transformers import Sam2Config, Sam2Model

Array = NDArray[Any]
Box = tuple[int, int, int, int]  # x, y, width, height

LONGEST_SIDE = 512

SAM = "facebook/sam2.1-hiera-tiny"
SAM_SIDE = 768  # at 512 it misses crowds and doubles lines
SAM_MEAN = (0.485, 0.456, 0.406)
SAM_DEVIATION = (0.229, 0.224, 0.225)
POINTS_PER_BATCH = 4  # larger batches fall out of the CPU's cache
LEAST_SCORE = 0.3  # SAM's own estimate of a mask's overlap with the truth
LEAST_STABILITY = 0.4  # a mask's area at a logit of 1, over its area at -1
SAME_MASK = 0.7  # of two masks that overlap by more, the surer stays
SPECK = 0.03  # of a mask's area; a smaller island or hole is the decoder's noise
LARGEST_SPECK = 400  # pixels
RIM = 3  # pixels along the photo's sides, where masks fray

# A border has its full weight from these values up.
FULL_AREA = 0.02  # of the photo, for its mask
FULL_STEEPNESS = 1.5  # logits a pixel
FULL_GRADIENT = 5.0  # levels a pixel, in the photo beside it
FULL_WEIGHT = 0.8  # of all those together
FAINTEST_LINE = 0.2
SHORTEST_LINE = 8  # pixels

SMALLEST_FACE = 28  # pixels high; a smaller one has no room for features
# Paths through MediaPipe's face mesh. Brows and the mouth are single strokes, as a pen would draw them.
BROWS = [([70, 63, 105, 66, 107], [46, 53, 52, 65, 55]), ([300, 293, 334, 296, 336], [276, 283, 282, 295, 285])]
UPPER_EYELIDS = [[33, 246, 161, 160, 159, 158, 157, 173, 133], [263, 466, 388, 387, 386, 385, 384, 398, 362]]
LOWER_EYELIDS = [[33, 7, 163, 144, 145, 153, 154, 155, 133], [263, 249, 390, 373, 374, 380, 381, 382, 362]]
NOSE = [129, 64, 98, 97, 2, 326, 327, 294, 358]
UPPER_LIP = [61, 78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 291]
LOWER_LIP = [61, 78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308, 291]
JAW = [132, 58, 172, 136, 150, 149, 176, 148, 152, 377, 400, 378, 379, 365, 397, 288, 361]
PARTED = 3  # pixels between two lids or lips, below which they are one line


class Mask(NamedTuple):
    logits: Array
    score: float


class Segmenter:
    """Prompts SAM with a grid of points, for three masks each."""

    def __init__(self, points_across: int) -> None:
        config = Sam2Config.from_pretrained(SAM)
        config.prompt_encoder_config.image_size = SAM_SIDE
        config.vision_config.backbone_feature_sizes = [[SAM_SIDE // stride] * 2 for stride in (4, 8, 16)]
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._model = Sam2Model.from_pretrained(SAM, config=config).to(self._device)
        places = (torch.arange(points_across) + 0.5) * SAM_SIDE / points_across
        self._points = torch.cartesian_prod(places, places).to(self._device)

    def masks(self, photo: Array) -> list[Mask]:
        """The distinct ones, surest first."""
        kept: list[Mask] = []
        for mask in sorted(self._candidates(photo), key=lambda mask: -mask.score):
            if all(overlap(mask, other) < SAME_MASK for other in kept):
                kept.append(mask)
        return kept

    def _candidates(self, photo: Array) -> Iterator[Mask]:
        square = cv2.resize(photo, (SAM_SIDE, SAM_SIDE), interpolation=cv2.INTER_CUBIC)
        pixels = torch.tensor((square / 255 - SAM_MEAN) / SAM_DEVIATION, dtype=torch.float32, device=self._device)
        with torch.inference_mode():
            embeddings = self._model.get_image_embeddings(pixels.permute(2, 0, 1)[None])
            for points in self._points.split(POINTS_PER_BATCH):
                output = self._model(image_embeddings=embeddings, input_points=points[None, :, None])
                all_logits = output.pred_masks.flatten(0, 2).cpu().numpy()
                for logits, score in zip(all_logits, output.iou_scores.flatten().tolist(), strict=True):
                    stability = (logits > 1).sum() / max(1, (logits > -1).sum())
                    if score > LEAST_SCORE and stability > LEAST_STABILITY:
                        yield Mask(logits, score)


def overlap(first: Mask, second: Mask) -> float:
    one, other = first.logits > 0, second.logits > 0
    return float((one & other).sum() / max(1, int((one | other).sum())))


def outlines(photo: Array, masks: list[Mask]) -> Array:
    """From 0 to 1, on lines one pixel wide."""
    gradient = slope(cv2.GaussianBlur(photo.astype(np.float32), (0, 0), 1)).max(axis=2)
    visible = np.minimum(1, cv2.dilate(gradient, np.ones((5, 5))) / FULL_GRADIENT)
    borders = np.zeros(photo.shape[:2], np.float32)
    for mask in masks:
        borders = np.maximum(borders, border_weights(mask, photo.shape[1::-1]) * visible)

    # Neighbouring masks give two borders a pixel or two apart. The photo's own edge says where the one line lies.
    relative_gradient = gradient / (cv2.GaussianBlur(gradient, (0, 0), 3) + 1)
    guide = cv2.GaussianBlur(borders, (0, 0), 1.5) * (1 + relative_gradient)
    weights = cv2.dilate(borders, np.ones((3, 3))) * ridge(cv2.GaussianBlur(guide, (0, 0), 0.8))
    lines: Array = np.minimum(1, weights / FULL_WEIGHT) * without_pieces_under(SHORTEST_LINE, weights > FAINTEST_LINE)
    return lines


def border_weights(mask: Mask, size: tuple[int, ...]) -> Array:
    logits = cv2.resize(cv2.GaussianBlur(mask.logits, (0, 0), 0.6), size, interpolation=cv2.INTER_CUBIC)
    speck = min(SPECK * np.count_nonzero(logits > 0), LARGEST_SPECK)
    inside = without_pieces_under(speck, logits > 0)
    inside = ~without_pieces_under(speck, ~inside)
    border = cv2.morphologyEx(inside.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    border = np.pad(border[RIM:-RIM, RIM:-RIM], RIM)
    largeness = min(1, inside.mean() / FULL_AREA) ** 0.25
    steepness = np.minimum(1, slope(logits) / FULL_STEEPNESS)
    weights: Array = border * mask.score * largeness * np.sqrt(steepness)
    return weights.astype(np.float32)


def without_pieces_under(area: float, pixels: Array) -> Array:
    _, pieces, statistics, _ = cv2.connectedComponentsWithStats(pixels.view(np.uint8))
    kept: Array = pixels & (statistics[:, cv2.CC_STAT_AREA] >= area)[pieces.astype(int)]
    return kept


def slope(plane: Array) -> Array:
    lengths: Array = np.hypot(*np.gradient(plane, axis=(0, 1)))
    return lengths


def ridge(plane: Array) -> Array:
    """The pixels that are higher than both neighbours in the direction of the sharpest downward bend."""
    dy, dx = np.gradient(plane)
    dyy, dxy = np.gradient(dy)
    dxx = np.gradient(dx, axis=1)
    across = np.arctan2(-2 * dxy, dyy - dxx) / 2
    y, x = np.indices(plane.shape, np.float32)
    highest = np.ones(plane.shape, bool)
    for side in (1, -1):
        highest &= plane > cv2.remap(plane, x + side * np.cos(across), y + side * np.sin(across), cv2.INTER_LINEAR)
    return highest


class FaceFinder:
    def __init__(self) -> None:
        self._detector = FaceDetection(model_selection=1, min_detection_confidence=0.7)
        self._mesher = FaceMesh(static_image_mode=True)

    def meshes(self, photo: Array) -> Iterator[Array]:
        """The points of each face, in pixels. The mesher sees only large faces, so each is cut out for it."""
        height, width = photo.shape[:2]
        for detection in self._detector.process(photo).detections or []:
            box = detection.location_data.relative_bounding_box
            centre = np.array([(box.xmin + box.width / 2) * width, (box.ymin + box.height / 2) * height])
            side = round(2 * box.height * height)
            cut_out = cv2.getRectSubPix(photo, (side, side), centre.tolist())
            for face in self._mesher.process(cut_out).multi_face_landmarks or []:
                mesh = centre + side * (np.array([(point.x, point.y) for point in face.landmark]) - 0.5)
                if np.ptp(mesh[:, 1]) >= SMALLEST_FACE:
                    yield mesh


def draw_face(lines: Array, mesh: Array) -> Box:
    strokes = [(mesh[upper] + mesh[lower]) / 2 for upper, lower in BROWS]
    strokes += [mesh[NOSE], mesh[JAW]]
    for upper, lower in [*zip(UPPER_EYELIDS, LOWER_EYELIDS, strict=True), (UPPER_LIP, LOWER_LIP)]:
        parted = np.linalg.norm(mesh[upper] - mesh[lower], axis=1).max() > PARTED
        strokes += [mesh[upper], mesh[lower]] if parted else [(mesh[upper] + mesh[lower]) / 2]
    # SAM's own jaw lies a pixel or two from the mesh's, and would double it.
    cv2.polylines(lines, [mesh[JAW].round().astype(np.int32)], False, (0,), 5)
    cv2.polylines(lines, [stroke.round().astype(np.int32) for stroke in strokes], False, (1,))
    x, y, width, height = cv2.boundingRect(mesh.astype(np.float32))
    return x, y, width, height


def load(path: Path) -> Array:
    with Image.open(path) as stored:
        picture = ImageOps.exif_transpose(stored).convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return np.array(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path, help="a folder, searched to any depth")
    parser.add_argument("outlined", type=Path, help="the folder to make or add to")
    parser.add_argument("--points", type=int, default=13, help="across SAM's grid of prompts (default: 13)")
    args = parser.parse_args()
    if args.outlined.resolve().is_relative_to(args.photos.resolve()):
        parser.error("the outlined folder must lie outside the folder of photos")
    paths = sorted(path for path in args.photos.rglob("[!.]*") if path.suffix.lower() in Image.registered_extensions())
    if not paths:
        parser.error(f"{args.photos} holds no photos")

    args.outlined.mkdir(parents=True, exist_ok=True)
    segmenter, face_finder = Segmenter(args.points), FaceFinder()
    failed = False
    for number, path in enumerate(paths, start=1):
        try:
            # Named by content, since cameras reuse their file names.
            name = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
            if (args.outlined / f"{name}.png").exists():
                continue
            photo = load(path)
        except OSError as error:
            print(f"skipped {str(path)!r}: {error}", file=sys.stderr)
            failed = True
            continue
        lines = outlines(photo, segmenter.masks(photo))
        boxes = [draw_face(lines, mesh) for mesh in face_finder.meshes(photo)]
        with (args.outlined / "faces.tsv").open("a", encoding="utf-8") as faces:
            faces.writelines("\t".join([name, *map(str, box)]) + "\n" for box in boxes)
        Image.fromarray(photo).save(args.outlined / f"{name}.webp", quality=92)
        Image.fromarray((255 * lines).astype(np.uint8)).save(args.outlined / f"{name}.png")
        print(f"{number}/{len(paths)} {name} {str(path)!r}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
