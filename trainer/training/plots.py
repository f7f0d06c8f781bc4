"""Charts, saved as PNG files."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image, ImageDraw, ImageFont
from sklearn.metrics import auc, roc_curve

from asciicam.arrays import Array
from asciicam.render.networks.tiles import Geometry

TILES_ACROSS = 8

# Class names are text, even those with a dollar sign.
_plain_text = rc_context({"text.parse_math": False})


def training_curves(history: list[dict[str, float]], path: Path) -> None:
    figure = Figure((10, 4), layout="constrained")
    scores = [name for name in history[0] if name not in ("epoch", "loss")]
    for axes, names in zip(figure.subplots(1, 2), (["loss"], scores), strict=True):
        for name in names:
            axes.plot([entry["epoch"] for entry in history], [entry[name] for entry in history], ".-", label=name)
        axes.set_xlabel("epoch")
        axes.legend()
    figure.savefig(path)


@_plain_text
def confusion(counts: Array, classes: list[str], title: str, path: Path) -> None:
    occurring = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1))
    counts, classes = counts[np.ix_(occurring, occurring)], [classes[index] for index in occurring]
    side = max(6, len(classes) / 8)
    figure = Figure((side + 1, side), layout="constrained")
    axes = figure.subplots()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure.colorbar(axes.imshow(shares, "magma_r", vmin=0, vmax=1), shrink=0.6, label="share of the true class")
    axes.set(title=title, xlabel="chosen", ylabel="true")
    axes.set_xticks(range(len(classes)), classes, fontsize=7, rotation=90 if len(max(classes, key=len)) > 2 else 0)
    axes.set_yticks(range(len(classes)), classes, fontsize=7)
    figure.savefig(path)


@_plain_text
def roc_curves(labels: Array, probabilities: Array, classes: list[str], title: str, path: Path) -> None:
    """Each class against all the others. The legend names the hardest."""
    figure = Figure((6, 6), layout="constrained")
    axes = figure.subplots()
    present = np.unique(labels).tolist() if np.ptp(labels) else []
    curves = {label: roc_curve(labels == label, probabilities[:, label])[:2] for label in present}
    for rank, label in enumerate(sorted(curves, key=lambda label: auc(*curves[label]))):
        name = f"{classes[label]!r}: area {auc(*curves[label]):.3f}"
        axes.plot(*curves[label], **({"label": name} if rank < 10 else {"color": "0.8", "zorder": 1}))
    axes.set(title=title, xlabel="false positive rate", ylabel="true positive rate")
    if curves:
        axes.legend(loc="lower right")
    figure.savefig(path)


@_plain_text
def tile_sheet(tiles: Array, titles: list[str], geometry: Geometry | None, path: Path) -> None:
    """Each under its title, and with its own cell framed."""
    rows = -(-len(tiles) // TILES_ACROSS)
    figure = Figure((1.3 * TILES_ACROSS, 1.6 * rows), layout="constrained")
    for index, (tile, title) in enumerate(zip(tiles, titles, strict=True), start=1):
        axes = figure.add_subplot(rows, TILES_ACROSS, index, xticks=[], yticks=[])
        axes.imshow(tile, "gray", vmin=0, vmax=255)
        axes.set_title(title, family="monospace", fontsize=11)
        if geometry:
            corner = geometry.margin[0] - 0.5, geometry.margin[1] - 0.5
            axes.add_patch(Rectangle(corner, *geometry.cell, fill=False, color="orange"))
    figure.savefig(path)


def contact_sheet(pictures: dict[str, Array], across: int) -> Image.Image:
    """RGB pictures of one size, each under its title."""
    height, width, _ = next(iter(pictures.values())).shape
    sheet = Image.new("RGB", (across * (width + 20), -(-len(pictures) // across) * (height + 44)))
    for index, (title, pixels) in enumerate(pictures.items()):
        x, y = index % across * (width + 20), index // across * (height + 44)
        sheet.paste(Image.fromarray(pixels), (x + 10, y + 36))
        ImageDraw.Draw(sheet).text((x + 10, y + 6), title, "white", ImageFont.load_default(22))
    return sheet
