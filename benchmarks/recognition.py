"""How often DINOv2 tells which photo a drawing shows: `python -m benchmarks.recognition FOLDER [OPTION...]`.

It needs torch and transformers, and fetches `facebook/dinov2-small`. The options go to the command.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

from asciicam.arrays import Array
from benchmarks.process import ASCIICAM

SIDE = 224  # pixels, as the network was trained
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # likewise


def features(paths: list[Path]) -> Array:
    """Of unit length."""
    model = AutoModel.from_pretrained("facebook/dinov2-small")
    found = []
    for path in paths:
        pixels = np.asarray(Image.open(path).convert("RGB").resize((SIDE, SIDE), Image.Resampling.BICUBIC))
        batch = ((pixels / 255 - MEAN) / DEVIATION).transpose(2, 0, 1)[None].astype(np.float32)
        with torch.no_grad():
            found.append(model(torch.from_numpy(batch)).pooler_output[0].numpy())
    unit: Array = found / np.linalg.norm(found, axis=1, keepdims=True)
    return unit


def main() -> None:
    folder, *options = sys.argv[1:]
    photos = sorted(Path(folder).iterdir())
    with TemporaryDirectory() as drawn:
        subprocess.run([ASCIICAM, *photos, "--cols", "80", *options, "-o", f"{drawn}/{{name}}.png"], check=True)
        drawings = features([Path(drawn, f"{photo.stem}.png") for photo in photos])
    picked = (drawings @ features(photos).T).argmax(axis=1)
    print(f"{np.mean(picked == np.arange(len(photos))):.0%} of {len(photos)} photos")


if __name__ == "__main__":
    main()
