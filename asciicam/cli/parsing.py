"""From the command line and the user's defaults to the settings of one run."""

from argparse import Namespace
from typing import Any

from asciicam.cli import config, rules
from asciicam.cli.arguments import ANY_CAMERA, Parser, grammar

HOW_TO_BEGIN = """\
asciicam draws a webcam, a video or a picture in ASCII. To begin:

  asciicam --demo              a generated scene; ? lists the keys, q quits
  asciicam --webcam            yourself
  asciicam video.mp4           a file, a folder or a URL
  asciicam photo.jpg --print   at the prompt
  asciicam --help              every option
"""


def parse(arguments: list[str]) -> Namespace:
    """Beside the options it has `mode`, `any_webcam`, and `given`: the names of those on the command line."""
    parser = grammar()
    if not arguments:
        parser.exit(2, HOW_TO_BEGIN)
    built_in = vars(parser.parse_args([]))
    given = _given(parser, arguments, built_in)
    args = Namespace(**(built_in | given))
    if args.version or args.completion:
        print(_about(parser, args.completion), end="", flush=True)
        parser.exit()

    args.given = {name for name, value in given.items() if value not in ("off", []) and value is not False}
    args.any_webcam = args.webcam == ANY_CAMERA
    if args.any_webcam:
        args.webcam = 0
    args.mode = rules.mode_of(args)
    rules.check_choices(args.given)
    own = config.read(parser)
    if args.sources:
        from asciicam.sources.lists import expand

        args.sources = expand(args.sources)
    vars(args).update(_usable(own, given, args))
    rules.check(args)
    return args


def _given(parser: Parser, arguments: list[str], built_in: dict[str, Any]) -> dict[str, Any]:
    # Sources may stand among the options, but argparse then loses track of `--` before Python 3.12.7.
    cut = arguments.index("--") if "--" in arguments else len(arguments)
    args = parser.parse_intermixed_args(arguments[:cut], Namespace(**dict.fromkeys(built_in)))
    args.sources = (args.sources or []) + arguments[cut + 1 :]
    return {name: value for name, value in vars(args).items() if value is not None}


def _usable(own: dict[str, Any], given: dict[str, Any], args: Namespace) -> dict[str, Any]:
    """The defaults that the command line leaves open, and that can apply to this run."""
    settled = set(given)
    if settled & rules.WIDTHS:
        settled |= rules.WIDTHS
    unsettled = {name: value for name, value in own.items() if name not in settled}
    with_all = Namespace(**(vars(args) | unsettled))
    return {name: value for name, value in unsettled.items() if rules.suits_as_default(name, with_all)}


def _about(parser: Parser, shell: str | None) -> str:
    if shell:
        from asciicam.cli.completion import script

        return script(parser, shell)
    from importlib.metadata import version

    return f"asciicam {version('asciicam')}\n"
