"""How well a line finder does on pictures that it was not trained on."""

from pathlib import Path

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.inference.devices import Session
from asciicam.render import catalogue
from asciicam.render.networks import finder
from trainer.data.dataset import Dataset
from trainer.data.outlined import Outlined, OutlinedSet
from trainer.training import contours, plots
from trainer.training.run import Run

SAMPLES = 6
SAMPLE_SIZE = (320, 240)


def session_of(model: Run | str) -> Session:
    """A run's, an ONNX file's or a shipped model's."""
    if isinstance(model, Run):
        from trainer.training import unet_onnx

        return unet_onnx.session(model.load_model())
    network = catalogue.load(model, (finder.ROLE,), "cpu")
    if not catalogue.first_from(model, [network]):
        raise AsciicamError(f"{model} has no line finder; name a data set of tiles with --data")
    return network.placement.session


def evaluate(session: Session, datasets: list[Dataset], limit: int | None, folder: Path) -> None:
    """Print the figures, and save a sheet of samples in `folder`."""
    for dataset in datasets:
        held_out = OutlinedSet(dataset.folder, dataset.about).validation[:limit]
        print(f"{dataset.folder} ({len(held_out):,} pictures never trained on)")
        for kind, score in contours.f_scores(session, held_out).items():
            print(f"  F-score {score:.1%} on {kind}, for lines within {contours.REACH} pixels of the known ones")
    panels: dict[str, Array] = {}
    for number, picture in enumerate(held_out[:SAMPLES], start=1):
        panels |= {f"{title} {number}": cv2.resize(view, SAMPLE_SIZE) for title, view in _views(picture, session)}
    plots.contact_sheet(panels, across=6).save(folder / "samples.png")


def _views(picture: Outlined, session: Session) -> list[tuple[str, Array]]:
    pixels = picture.pixels[..., :3].copy()
    logits = (contours.strength_of(pixels, session) - float(finder.EVEN_ODDS)) / finder.LEVELS_PER_LOGIT
    found = (255 / (1 + np.exp(-logits))).astype(np.uint8)
    return [("picture", pixels), ("known", np.dstack([picture.pixels[..., 3]] * 3)), ("found", np.dstack([found] * 3))]
