"""Where each option applies. One that cannot is a usage error, or is left out if it is only a default."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from asciicam.cli.command import Command, Mode
from asciicam.errors import UsageError
from asciicam.options import NAME_FIELD, check_without
from asciicam.outputs import formats

INPUTS = {"sources", "webcam", "demo", "info"}
WIDTHS = {"cols", "size"}
ALPHABETS = {"charset", "unicode"}
# Of each set, one at most may be given.
ALTERNATIVES = (INPUTS, WIDTHS, ALPHABETS, {"print", "output", "virtual_camera"})
NOT_FOR_A_STILL = {"end", "fps", "volume"}


class Rule(NamedTuple):
    applies: Callable[[Command], object]
    place: str  # where it does, in words


def _drawing(command: Command) -> bool:
    return command.mode != "info"


def _format(command: Command) -> formats.Format | None:
    if command.mode == "save" and command.output:
        return formats.format_of(command.output)
    return formats.PIPE if command.mode == "stream" else None


def _has_box(command: Command) -> object:
    if command.mode == "prompt":
        return command.size or command.print_box
    return command.mode in ("viewer", "call") or (command.size and _drawing(command))


def _may_change_size(command: Command) -> object:
    format = _format(command)
    return _takes_any_size(format) if format else command.mode == "prompt"


def _takes_any_size(format: formats.Format) -> bool:
    """The frames of a video must all have the same pixels."""
    return not (format.moving and "height" in format.options)


def _plays_sound(command: Command) -> object:
    format = _format(command)
    return command.plays_media and (command.mode == "viewer" or (format and format.sound and not command.mute))


def _by_format(name: str, modes: tuple[Mode, ...], place: str) -> Rule:
    """For an option of the formats that take it, and of those modes."""

    def applies(command: Command) -> bool:
        format = _format(command)
        return name in format.options if format else command.mode in modes

    return Rule(applies, f"{place}{_suffixes(lambda format: name in format.options)}")


def _suffixes(wanted: Callable[[formats.Format], object]) -> str:
    return " ".join(suffix for suffix, format in formats.FORMATS.items() if wanted(format))


RULES = {
    "print": Rule(_drawing, "a source"),
    "virtual_camera": Rule(_drawing, "a source"),
    "size": Rule(_drawing, "a source"),
    "crop": Rule(_drawing, "a source"),
    "zoom": Rule(_drawing, "a source"),
    "follow": Rule(_drawing, "a source"),
    "cutout": Rule(_drawing, "a source"),
    "fill": Rule(_has_box, "a box: a terminal, the virtual camera or --size"),
    "trim": Rule(_may_change_size, f"--print, pipes and {_suffixes(_takes_any_size)}"),
    "end": _by_format("end", ("viewer",), "the viewer, pipes and "),
    "fps": _by_format("fps", ("viewer", "call"), "the viewer, the virtual camera, pipes and "),
    "height": _by_format("height", ("viewer", "call"), "recordings, the virtual camera and "),
    "font": _by_format("font", ("viewer", "call"), "recordings, the virtual camera and "),
    "transparent": _by_format("transparent", (), ""),
    "force": Rule(lambda command: command.output, "a file that is saved with -o"),
    "frames": Rule(lambda command: command.mode != "prompt", "what moves, and --print draws one frame"),
    "loop": Rule(lambda command: command.mode != "prompt", "what moves, and --print draws one frame"),
    "volume": Rule(lambda command: command.plays_media and command.mode == "viewer", "a video in the viewer"),
    "audio": Rule(_plays_sound, f"a video in the viewer, or saved with sound as {_suffixes(lambda each: each.sound)}"),
    **dict.fromkeys(
        ["subs", "subs_delay"],
        Rule(
            lambda command: command.plays_media and command.mode != "call",
            "a video that is watched, printed, piped or saved",
        ),
    ),
}


def mode_of(given: frozenset[str], on_screen: bool) -> Mode:
    if "info" in given:
        return "info"
    if "print" in given:
        return "prompt"
    if "output" in given:
        return "save"
    if on_screen:
        return "viewer"
    return "call" if "virtual_camera" in given else "stream"


def check_choices(given: frozenset[str]) -> None:
    if not given & INPUTS:
        raise UsageError("one of SOURCE, --webcam, --demo and --info is required; see --help")
    for alternatives in ALTERNATIVES:
        if len(both := sorted(given & alternatives)) > 1:
            raise UsageError(f"{_flag(both[0])} is not allowed with {_flag(both[1])}")


def check(command: Command) -> None:
    for name, rule in RULES.items():
        if name in command.given and not rule.applies(command):
            raise UsageError(f"{_flag(name)} applies only to {rule.place}")
    for name in ("fps", "height"):
        if problem := _beyond_format(name, command):
            raise UsageError(problem)
    # A percentage can be compared with a time only once the source is open.
    if type(command.end) is type(command.start) and command.end <= command.start:  # type: ignore[operator]
        raise UsageError("--end must be later than --start")
    try:
        check_without(command.without, command.charset)
    except ValueError as error:
        raise UsageError(f"--without {error}") from None
    if command.several:
        _check_several(command)


def check_still(command: Command, name: str) -> None:
    """That a lone source is a still picture shows only once it is open."""
    usable = {"fps"} if command.virtual_camera else set()  # the camera has a rate of its own
    if unusable := sorted(command.given & (NOT_FOR_A_STILL - usable)):
        raise UsageError(f"{_flag(unusable[0])} does not apply to {name}, which is a still picture")


def suits_as_default(name: str, command: Command) -> bool:
    if name == "loop":
        return command.mode in ("viewer", "call")  # a pipe or a file would never end
    return (name not in RULES or bool(RULES[name].applies(command))) and not _beyond_format(name, command)


def _beyond_format(name: str, command: Command) -> str | None:
    """What is wrong with a value that other formats would take."""
    if command.mode == "save" and command.output and name in formats.format_of(command.output).options:
        try:
            formats.check_options(command.output.suffix, "--", **{name: getattr(command, name)})
        except ValueError as error:
            return str(error)
    return None


def _check_several(command: Command) -> None:
    if command.output and NAME_FIELD not in str(command.output):
        example = f"out/{NAME_FIELD}{command.output.suffix}"
        raise UsageError(f"-o needs {NAME_FIELD} for {len(command.inputs)} inputs, as in -o '{example}'")
    format = _format(command)
    if format and format.moving and command.loop and not (command.frames or command.end):
        raise UsageError("--loop would never get past the first input; add --frames or --end")
    if isinstance(command.subs, Path):
        raise UsageError("--subs FILE applies only to one video; for several, give a language or a track's number")


def _flag(name: str) -> str:
    return "SOURCE" if name == "sources" else f"--{name.replace('_', '-')}"
