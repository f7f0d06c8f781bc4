"""Where each option applies. One that cannot is a usage error, or is left out if it is only a default."""

from argparse import Namespace
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from asciicam.errors import UsageError
from asciicam.options import NAME_FIELD
from asciicam.outputs import formats
from asciicam.ui.terminal import environment

Mode: TypeAlias = Literal["info", "print", "file", "viewer", "call", "pipe"]
STANDARD_OUTPUT = 1

INPUTS = {"sources", "webcam", "demo", "info"}
WIDTHS = {"cols", "size"}
ALTERNATIVES = (INPUTS, WIDTHS, {"print", "output", "virtual_camera"})  # of each set, one at most may be given
NOT_FOR_A_STILL = {"end", "fps", "volume"}


class Rule(NamedTuple):
    applies: Callable[[Namespace], object]
    place: str  # where it does, in words


def _drawing(args: Namespace) -> bool:
    return bool(args.mode != "info")


def _format(args: Namespace) -> formats.Format | None:
    return formats.format_of(args.output) if args.mode == "file" else formats.PIPE if args.mode == "pipe" else None


def _has_box(args: Namespace) -> object:
    if args.mode == "print":
        return args.size or environment.print_box(STANDARD_OUTPUT)
    return args.mode in ("viewer", "call") or (args.size and _drawing(args))


def _may_change_size(args: Namespace) -> object:
    format = _format(args)
    return _takes_any_size(format) if format else args.mode == "print"


def _takes_any_size(format: formats.Format) -> bool:
    """The frames of a video must all have the same pixels."""
    return not (format.moving and "height" in format.options)


def _plays_sound(args: Namespace) -> object:
    format = _format(args)
    return args.sources and (args.mode == "viewer" or (format and format.sound and not args.mute))


def _by_format(name: str, modes: tuple[Mode, ...], place: str) -> Rule:
    """For an option of the formats that take it, and of those modes."""

    def applies(args: Namespace) -> bool:
        format = _format(args)
        return name in format.options if format else args.mode in modes

    return Rule(applies, f"{place}{_suffixes(lambda format: name in format.options)}")


def _suffixes(wanted: Callable[[formats.Format], object]) -> str:
    return " ".join(suffix for suffix, format in formats.FORMATS.items() if wanted(format))


RULES = {
    "print": Rule(_drawing, "a source"),
    "virtual_camera": Rule(_drawing, "a source"),
    "size": Rule(_drawing, "a source"),
    "crop": Rule(_drawing, "a source"),
    "zoom": Rule(_drawing, "a source"),
    "fill": Rule(_has_box, "a box: a terminal, the virtual camera or --size"),
    "trim": Rule(_may_change_size, f"--print, pipes and {_suffixes(_takes_any_size)}"),
    "end": _by_format("end", ("viewer",), "the viewer, pipes and "),
    "fps": _by_format("fps", ("viewer", "call"), "the viewer, the virtual camera, pipes and "),
    "height": _by_format("height", ("viewer", "call"), "recordings, the virtual camera and "),
    "font": _by_format("font", ("viewer", "call"), "recordings, the virtual camera and "),
    "transparent": _by_format("transparent", (), ""),
    "frames": Rule(lambda args: args.mode != "print", "what moves, and --print draws one frame"),
    "loop": Rule(lambda args: args.mode != "print", "what moves, and --print draws one frame"),
    "volume": Rule(lambda args: args.sources and args.mode == "viewer", "a video in the viewer"),
    "audio": Rule(_plays_sound, f"a video in the viewer, or saved with sound as {_suffixes(lambda each: each.sound)}"),
    "subs": Rule(lambda args: args.sources and args.mode != "call", "a video that is watched, printed, piped or saved"),
}


def mode_of(args: Namespace) -> Mode:
    if args.info:
        return "info"
    if args.print:
        return "print"
    if args.output:
        return "file"
    if environment.is_screen(STANDARD_OUTPUT):
        return "viewer"
    return "call" if args.virtual_camera else "pipe"


def check_choices(given: set[str]) -> None:
    if not given & INPUTS:
        raise UsageError("one of SOURCE, --webcam, --demo and --info is required; see --help")
    for alternatives in ALTERNATIVES:
        if len(both := sorted(given & alternatives)) > 1:
            raise UsageError(f"{_flag(both[0])} is not allowed with {_flag(both[1])}")


def check(args: Namespace) -> None:
    for name, rule in RULES.items():
        if name in args.given and not rule.applies(args):
            raise UsageError(f"{_flag(name)} applies only to {rule.place}")
    for name in ("fps", "height"):
        if problem := _beyond_format(name, args):
            raise UsageError(problem)
    if args.end is not None and args.end <= args.start:
        raise UsageError("--end must be later than --start")
    if len(args.sources) > 1:
        _check_several(args)


def check_still(args: Namespace, name: str) -> None:
    """That a lone source is a still picture shows only once it is open."""
    usable = {"fps"} if args.virtual_camera else set()  # the camera has a rate of its own
    if unusable := sorted(args.given & NOT_FOR_A_STILL - usable):
        raise UsageError(f"{_flag(unusable[0])} does not apply to {name}, which is a still picture")


def suits_as_default(name: str, args: Namespace) -> bool:
    if name == "loop":
        return args.mode in ("viewer", "call")  # a pipe or a file would never end
    if name == "subs":
        return True  # it can only turn them off
    return (name not in RULES or bool(RULES[name].applies(args))) and not _beyond_format(name, args)


def _beyond_format(name: str, args: Namespace) -> str | None:
    """What is wrong with a value that other formats would take."""
    if args.mode == "file" and name in formats.format_of(args.output).options:
        try:
            formats.check_options(args.output.suffix, "--", **{name: getattr(args, name)})
        except ValueError as error:
            return str(error)
    return None


def _check_several(args: Namespace) -> None:
    if args.output and NAME_FIELD not in str(args.output):
        example = f"out/{NAME_FIELD}{args.output.suffix}"
        raise UsageError(f"-o needs {NAME_FIELD} for {len(args.sources)} inputs, as in -o '{example}'")
    format = _format(args)
    if format and format.moving and args.loop and not (args.frames or args.end):
        raise UsageError("--loop would never get past the first input; add --frames or --end")
    if not (args.subs in (None, "off") or isinstance(args.subs, int)):
        raise UsageError("--subs FILE applies only to one video; for several, give a track's number")


def _flag(name: str) -> str:
    return "SOURCE" if name == "sources" else f"--{name.replace('_', '-')}"
