"""Checks too long for the test suite: `python -m benchmarks.endurance damage` or `memory`."""

import argparse
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.footage import Footage
from benchmarks.process import ASCIICAM, Watched

VIDEOS = {
    "mp4": ["-movflags", "+faststart"],
    "mov": ["-c:v", "libx265", "-x265-params", "log-level=none"],
    "mkv": [],
    "webm": [],
    "ts": [],
    "avi": [],
}
PICTURES = ["jpg", "png", "gif", "webp", "tiff", "heic", "pgm"]

TRUNCATED_SHARE = 0.35  # of the copies; the rest have bits flipped
ANYWHERE_SHARE = 0.5  # of those; the rest are hit only near the start, where the headers are
HEADER_BYTES = 1500
MAX_FLIPS = 30


def damage(copies: int) -> None:
    """Run the command on truncated and bit-flipped media. Needs ffmpeg."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for suffix, options in VIDEOS.items():
            inputs = ["-f", "lavfi", "-i", "testsrc2=160x120:d=1", "-f", "lavfi", "-i", "sine=d=1"]
            subprocess.run(["ffmpeg", "-v", "error", *inputs, *options, folder / f"whole.{suffix}"], check=True)
        first, *rest = map(Image.fromarray, Footage(None).frames((160, 120), 5))
        for suffix in PICTURES:
            animated = suffix in ("png", "gif", "webp")
            first.save(folder / f"whole.{suffix}", save_all=animated, append_images=rest if animated else [])
        with ThreadPoolExecutor(2) as pool:
            outcomes = Counter(pool.map(partial(_play_damaged, sorted(folder.iterdir())), range(copies)))
    for outcome, count in outcomes.most_common():
        print(f"{count:5} {outcome}")


def _play_damaged(originals: list[Path], seed: int) -> str:
    rng = np.random.default_rng(seed)
    original = originals[seed % len(originals)]
    data = np.fromfile(original, np.uint8)
    if rng.random() < TRUNCATED_SHARE:
        data = data[: rng.integers(len(data))]
    else:
        reach = len(data) if rng.random() < ANYWHERE_SHARE else min(len(data), HEADER_BYTES)
        places = rng.integers(reach, size=rng.integers(1, MAX_FLIPS))
        data[places] ^= (1 << rng.integers(8, size=len(places))).astype(np.uint8)
    data.tofile(copy := original.with_stem(f"copy-{seed}"))
    try:
        done = subprocess.run([ASCIICAM, copy, "--cols", "40"], capture_output=True, text=True, timeout=30)
    except subprocess.TimeoutExpired:
        return f"FAILED: {copy.name} hung"
    if done.returncode not in (0, 1) or done.stderr.count("\n") > 1:
        return f"FAILED: {copy.name} gave status {done.returncode}: {done.stderr[-400:]}"
    return "refused in one line" if done.returncode else "played, and reported damage" if done.stderr else "played"


def memory(minutes: int) -> None:
    with Watched([ASCIICAM, Footage(None).clip((640, 480), 30, 3), "--loop"], (100, 30)) as viewer:
        samples = []
        for _ in range(minutes):
            viewer.read(60)
            samples.append(viewer.megabytes("VmRSS"))
    print(f"{samples[0]:.0f} MB after one minute, {samples[-1]:.0f} MB at the end, {max(samples):.0f} MB at most")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["damage", "memory"])
    parser.add_argument("--copies", type=int, default=1000)
    parser.add_argument("--minutes", type=int, default=30)
    args = parser.parse_args()
    if args.check == "damage":
        damage(args.copies)
    else:
        memory(args.minutes)
