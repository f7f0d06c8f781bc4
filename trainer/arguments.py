"""The trainer's command line."""

import argparse
from pathlib import Path
from typing import get_args

from asciicam.cli.arguments import Parser
from asciicam.cli.values import within
from asciicam.errors import AsciicamError
from asciicam.options import Edges

COUNT = within(int, 1, 10**9)
SHARE = within(float, 0.0, 1.0)
MODEL_HELP = "a run's folder, an ONNX file, compact or inception"
# What each recipe takes, besides --seed.
RECIPE_OPTIONS = {
    "scenes": {"style", "font", "images", "size", "quick"},
    "finder": {"images", "size", "quick"},
    "outlines": {"fonts", "size", "quick"},
    "fonts": {"fonts", "size", "quick"},
    "folder": {"images"},
}


class UsageError(AsciicamError):
    """A mistake in the options that shows only once the data sets are known."""


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="python -m trainer",
        description="Each step picks up the newest output of the one before, under runs/.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    option = commands.add_parser("dataset", help="build a data set").add_argument
    option("--recipe", choices=RECIPE_OPTIONS, default="scenes", help="scenes teach glyphs, and finder teaches lines")
    option(
        "--style",
        choices=["lines", "shaded", "shaded-colour", "painted"],
        help="what the scenes teach (default: lines)",
    )
    option("--font", type=Path, action="append", metavar="FILE", help="fit the scenes' glyphs to your terminal's font")
    option("--images", type=Path, action="append", metavar="DIR", help="photos, outlined photos or class folders")
    option("--fonts", type=Path, action="append", metavar="DIR", help="more fonts, for outlines or the font task")
    option("--size", type=COUNT, help="pictures to make, font files (outlines), or pictures of each font (fonts)")
    option("--seed", type=within(int, 0, 2**31), default=0)
    option("--quick", action="store_true", help="a small one, in seconds")

    # Options that are left out take the network's own defaults.
    option = commands.add_parser("train", help="train a network", argument_default=argparse.SUPPRESS).add_argument
    option("--network", choices=["compact", "inception", "finder"], help="default: compact, or finder for its data")
    option("--data", nargs="+", metavar="DIR", help="data sets, which share each batch equally")
    option("--epochs", type=COUNT)
    option("--minutes", type=within(float, 0.001, 10**6), help="fit the schedule to this time")
    option("--batch-size", type=within(int, 1, 65536))
    option("--learning-rate", type=SHARE)
    option("--schedule", choices=["constant", "cosine"])
    option("--patience", type=COUNT, metavar="EPOCHS", help="stop early after so long with no improvement")
    option("--dropout", type=within(float, 0.0, 0.95))
    option("--augment", action="store_true", help="rotate, stretch, offset and add noise")
    option("--mixed-precision", action="store_true", help="compute in bfloat16")
    option("--width", type=within(float, 0.05, 8.0), help="multiplies the units in every layer")
    option("--start-from", metavar="RUN|inception", help="take over those weights, widening a run's if need be")
    option("--head-only", action="store_true", help="train only InceptionV3's dense layers, in minutes on a CPU")
    option("--training-size", type=COUNT, metavar="N", help="train on at most N tiles or pictures of each data set")
    option(
        "--validation-size", type=COUNT, metavar="N", help="validate on at most N tiles or pictures of each data set"
    )
    option("--seed", type=within(int, 0, 2**31))
    option("--quick", action="store_true", default=False, help="a short run, in under a minute")

    option = commands.add_parser("evaluate", help="score a network and plot its training").add_argument
    option("model", nargs="?", help=f"{MODEL_HELP} (default: the newest run)")
    option("--data", type=Path, nargs="+", metavar="DIR", help="default: what it was trained on")
    option("--limit", type=COUNT, metavar="N", help="score at most N tiles of each split (default: as in training)")

    option = commands.add_parser("export-onnx", help="make a model file for the viewer").add_argument
    option("run", nargs="?", type=Path, help="default: the newest run, or the shipped compact checkpoint")
    option("-o", "--output", type=Path, metavar="FILE", help="default: model.onnx in the run's folder")
    option("--force", action="store_true", help="replace FILE if it exists")

    option = commands.add_parser("classify", help="name the character in each picture").add_argument
    option("pictures", nargs="+", type=Path, metavar="PICTURE")
    option("--model", default="inception", help=MODEL_HELP)
    option("--top", type=COUNT, default=3, metavar="N", help="how many classes to list")
    option("--min-confidence", type=SHARE, default=0.5, metavar="SHARE", help="default: 0.5")

    option = commands.add_parser("explain", help="save each step from a picture to its characters").add_argument
    option("picture", nargs="?", type=Path, help="default: a photograph of an astronaut")
    option("--model", default="inception", help="an ONNX file, compact or inception (the default)")
    option("--edges", choices=get_args(Edges), default="learned")

    option = commands.add_parser("compare", help="set classic designs beside the networks").add_argument
    option("--data", type=Path, metavar="DIR", help="default: the newest scene tiles, built if there are none")
    option("--training-size", type=within(int, 50, 10**9), metavar="N", help="tiles that each design learns from")
    option("--epochs", type=COUNT, help="for the two CNNs")
    option("--quick", action="store_true", help="in under three minutes")
    option("--published", action="store_true", help="repeat the published experiments, each on its own terms")

    args = parser.parse_args(arguments)
    if args.command == "dataset":
        _refuse_unused_options(parser, args)
    if args.command == "compare" and args.published and (args.data or args.training_size):
        parser.error("--published makes its own data, so it takes neither --data nor --training-size")
    return args


def _refuse_unused_options(parser: Parser, args: argparse.Namespace) -> None:
    used = RECIPE_OPTIONS[args.recipe]
    for name in sorted(set.union(*RECIPE_OPTIONS.values()) - used):
        if getattr(args, name):
            taken = ", ".join(f"--{each}" for each in sorted(used))
            parser.error(f"the {args.recipe} recipe does not use --{name}; it takes {taken}")
