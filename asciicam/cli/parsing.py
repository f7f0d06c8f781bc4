"""From the command line and the user's defaults to a `Command`."""

import os
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from asciicam.cli import config, rules
from asciicam.cli.arguments import ANY_CAMERA, Parser, completion, grammar
from asciicam.cli.command import Command
from asciicam.sources.inputs import CameraInput, DemoInput, Input, StandardInput
from asciicam.ui.terminal import environment

STANDARD_OUTPUT = 1
HOW_TO_BEGIN = """\
asciicam draws a webcam, a video or a picture in ASCII. To begin:

  asciicam --demo              a generated scene; ? lists the keys, q quits
  asciicam --webcam            yourself
  asciicam video.mp4           a file, a folder or a URL
  asciicam photo.jpg --print   at the prompt
  asciicam --help              every option
"""


def parse(arguments: list[str]) -> Command:
    parser = grammar()
    if not arguments:
        parser.exit(2, HOW_TO_BEGIN)
    values = _values(parser, arguments)
    if "version" in values or "completion" in values:
        print(completion(values["completion"]) if "completion" in values else _version(), end="", flush=True)
        parser.exit()

    given = frozenset(name for name, value in values.items() if value not in ("off", []) and value is not False)
    rules.check_choices(given)
    defaults = config.read(parser)
    inputs, lists = _inputs(values)
    options = {field.name: values[field.name] for field in fields(Command) if field.name in values}
    # Standard output is looked at here alone, since its descriptor is about to be silenced.
    mode = rules.mode_of(given, environment.is_screen(STANDARD_OUTPUT))
    box = environment.print_box(STANDARD_OUTPUT)
    command = Command(mode, given, inputs, [config.path(), *lists], box, **options)
    command = replace(command, **_usable(defaults, set(values), command))
    rules.check(command)
    return command


def _values(parser: Parser, arguments: list[str]) -> dict[str, Any]:
    return {"sources": []} | vars(parser.parse_intermixed_args(arguments))


def _inputs(values: dict[str, Any]) -> tuple[list[Input], list[Path]]:
    """And the lists that named them."""
    if "webcam" in values:
        return [CameraInput(number=None if values["webcam"] == ANY_CAMERA else values["webcam"])], []
    if "demo" in values:
        return [DemoInput()], []
    from asciicam.sources.lists import expand

    inputs, lists = expand(values["sources"])
    piped = StandardInput()
    if piped in inputs:
        with suppress(OSError):  # opening it will say that there is none
            piped.descriptor = os.dup(0)  # the viewer needs that one for the keyboard
    return [piped if isinstance(each, StandardInput) else each for each in inputs], lists


def _usable(defaults: dict[str, Any], settled: set[str], command: Command) -> dict[str, Any]:
    """The defaults that the command line leaves open, and that can apply to this run."""
    for alternatives in (rules.WIDTHS, rules.ALPHABETS):
        if command.given & alternatives:
            settled |= alternatives
    unsettled = {name: value for name, value in defaults.items() if name not in settled}
    with_all = replace(command, **unsettled)
    return {name: value for name, value in unsettled.items() if rules.suits_as_default(name, with_all)}


def _version() -> str:
    from importlib.metadata import version

    return f"asciicam {version('asciicam')}\n"
